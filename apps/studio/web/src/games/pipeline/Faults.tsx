import type { GameFault } from '@/api/types'
import { Badge } from '@/components/ui/badge'
import { useText } from '@/i18n/language'
import { Diagnostics } from '../Diagnostics'
import { Remark } from '../Remark'
import { isOrder } from './states'

/** The open ones come first, and then the newest. */
export function Faults({ faults }: { faults: GameFault[] }) {
  const t = useText().games.pipeline
  const ordered = faults.toReversed().toSorted((one, other) => Number(one.isMended) - Number(other.isMended))
  return (
    <section aria-label={t.faults} className="mt-6">
      <h3 className="mb-2 font-semibold">{t.faults}</h3>
      {faults.length === 0 ? (
        <p className="text-muted-foreground">{t.noFaults}</p>
      ) : (
        <ul className="divide-y rounded-xl border bg-card">
          {ordered.map((fault) => (
            <Fault key={`${fault.to} ${fault.problem}`} fault={fault} />
          ))}
        </ul>
      )}
    </section>
  )
}

function Fault({ fault }: { fault: GameFault }) {
  const t = useText().games
  const { from, to, by, isMended } = fault
  const state = isMended ? 'mended' : 'open'
  return (
    <li className="px-3 py-2.5">
      <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
        {isOrder(fault) ? (
          <Badge variant="default">{t.pipeline.orders[state]}</Badge>
        ) : (
          <Badge variant={isMended ? 'warning' : 'destructive'}>{t.pipeline.edges[state]}</Badge>
        )}
        <span className="font-medium">
          {[...new Set([from, to])].map((tool) => t.tools[tool]?.name ?? tool).join(' → ')}
        </span>
        <span className="ml-auto text-xs text-muted-foreground">{t.checkers[by] ?? by}</span>
      </p>
      <div className="mt-1 text-xs leading-5">
        <Explanation fault={fault} />
      </div>
    </li>
  )
}

/** A model writes in the brief's language, and the pipeline itself in English. */
function Explanation({ fault }: { fault: GameFault }) {
  const t = useText().games
  const { from, to, by, problem, suggestion } = fault
  if (isOrder(fault)) {
    if (from === to) return <Remark text={suggestion} />
    return <p>{t.pipeline.inputChanged(t.tools[from]?.name ?? from)}</p>
  }
  if (by === 'model' || by === 'evaluator') {
    return (
      <>
        <Remark text={problem} />
        <Remark text={suggestion} className="text-muted-foreground" />
      </>
    )
  }
  const condition = by === 'rules' && t.conditions[`${from} ${to}`]
  return (
    <>
      {condition && <p>{t.pipeline.unmet(condition)}</p>}
      <Diagnostics lines={[problem, suggestion]} />
    </>
  )
}
