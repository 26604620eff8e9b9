import { X } from 'lucide-react'
import type { GameEdge, GameFault } from '@/api/types'
import { Alert } from '@/components/ui/alert'
import { Badge } from '@/components/ui/badge'
import { IconButton } from '@/components/ui/button'
import { cn } from '@/components/ui/cn'
import { useText } from '@/i18n/language'
import { Diagnostics } from '../Diagnostics'
import { edgeState, type ToolNode } from './states'

type Props = {
  tool: ToolNode
  edges: GameEdge[]
  faults: GameFault[]
  /** It was chosen, and stays in sight beneath a graph that is taller than the screen. */
  isPinned: boolean
  onClose: () => void
}

/** What a tool does, and the condition on each of its edges. */
export function ToolDetails({ tool: { id, error }, edges, faults, isPinned, onClose }: Props) {
  const t = useText().games
  const nameOf = (tool: string) => t.tools[tool]?.name ?? tool
  const sides = [
    { title: t.pipeline.inputs, other: 'from', own: edges.filter(({ to }) => to === id) },
    { title: t.pipeline.outputs, other: 'to', own: edges.filter(({ from }) => from === id) },
  ] as const

  return (
    <section
      aria-label={t.pipeline.edgesOf(nameOf(id))}
      tabIndex={0}
      className={cn(
        'relative mt-3 rounded-xl border bg-card p-3',
        isPinned &&
          '@max-2xl:sticky @max-2xl:-bottom-3 @max-2xl:max-h-[36dvh] @max-2xl:overflow-y-auto @max-2xl:shadow-xl',
      )}
    >
      <h3 className="pr-11 font-semibold">{nameOf(id)}</h3>
      <p className="pr-11 text-muted-foreground">{t.tools[id]?.does}</p>
      {isPinned && (
        <IconButton label={t.pipeline.close} className="absolute top-1.5 right-1.5" onClick={onClose}>
          <X />
        </IconButton>
      )}
      {error && (
        <div className="mt-2 flex flex-col gap-2">
          <Alert variant="destructive">{t.pipeline.toolFailed}</Alert>
          <Diagnostics lines={[error]} />
        </div>
      )}
      <div className="mt-2 grid gap-x-6 gap-y-2 text-xs leading-5 @2xl:auto-cols-fr @2xl:grid-flow-col">
        {sides
          .filter(({ own }) => own.length > 0)
          .map(({ title, other, own }) => (
            <div key={other}>
              <h4 className="mb-1 border-b pb-1 font-medium text-muted-foreground">{title}</h4>
              <ul className="flex flex-col gap-1">
                {own.map((edge) => {
                  const state = edgeState(edge, faults)
                  return (
                    <li key={edge[other]}>
                      <span className="mr-1 font-medium">{nameOf(edge[other])}</span>{' '}
                      <span className="text-muted-foreground">
                        {t.conditions[`${edge.from} ${edge.to}`] ?? edge.condition}
                      </span>{' '}
                      {state !== 'clear' && (
                        <Badge variant={state === 'open' ? 'destructive' : 'warning'}>
                          {t.pipeline.edges[state]}
                        </Badge>
                      )}
                    </li>
                  )
                })}
              </ul>
            </div>
          ))}
      </div>
    </section>
  )
}
