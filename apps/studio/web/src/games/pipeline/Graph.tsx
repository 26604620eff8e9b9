import { ShieldCheck, ShieldEllipsis, ShieldX } from 'lucide-react'
import { useState } from 'react'
import type { GameEdge, GameFault } from '@/api/types'
import { cn } from '@/components/ui/cn'
import { useText } from '@/i18n/language'
import { Edges } from './Edges'
import type { Phase } from './states'
import { ToolButton } from './ToolButton'
import { ToolDetails } from './ToolDetails'

const CONTRACTS = {
  open: { Icon: ShieldEllipsis, colour: 'text-muted-foreground' },
  holds: { Icon: ShieldCheck, colour: 'text-success' },
  broken: { Icon: ShieldX, colour: 'text-destructive' },
}

type Props = { phases: Phase[]; edges: GameEdge[]; faults: GameFault[] }

/** Four columns where there is room, and else one, with the edges as arcs beside it. */
export function Graph({ phases, edges, faults }: Props) {
  const t = useText().games
  const [selected, setSelected] = useState<string>()
  const [pointed, setPointed] = useState<string>()
  const active = pointed ?? selected
  const tool = phases.flatMap(({ tools }) => tools).find(({ id }) => id === active)
  const letGo = () => setPointed(undefined)

  return (
    <div className="@container">
      <div className="relative grid gap-x-[7%] gap-y-4 pr-1.5 pl-[26%] @2xl:grid-cols-4 @2xl:grid-rows-[auto_1fr] @2xl:pl-7">
        <Edges edges={edges} faults={faults} active={active} />
        {phases.map(({ id, contract, tools }) => {
          const { Icon, colour } = CONTRACTS[contract]
          const name = t.phases[id] ?? id
          return (
            <div
              key={id}
              role="group"
              aria-label={name}
              className="grid min-w-0 gap-y-3 @2xl:row-span-2 @2xl:grid-rows-subgrid @2xl:gap-y-4"
            >
              <div>
                <h3 className="font-semibold">{name}</h3>
                <p className={cn('mt-0.5 flex items-center gap-1 text-xs', colour)}>
                  <Icon className="size-3.5" />
                  {t.pipeline.contracts[contract]}
                </p>
              </div>
              <div className="flex min-w-0 flex-col justify-center gap-3 @2xl:gap-9">
                {tools.map((node) => (
                  <ToolButton
                    key={node.id}
                    tool={node}
                    aria-pressed={node.id === selected}
                    onClick={({ currentTarget }) => {
                      setSelected(node.id === selected ? undefined : node.id)
                      letGo()
                      // In one column, its details may come up over it.
                      currentTarget.scrollIntoView({ block: 'nearest' })
                    }}
                    onPointerEnter={({ pointerType }) => pointerType === 'mouse' && setPointed(node.id)}
                    onPointerLeave={letGo}
                    onFocus={({ target }) => target.matches(':focus-visible') && setPointed(node.id)}
                    onBlur={letGo}
                  />
                ))}
              </div>
            </div>
          )
        })}
      </div>
      <Legend />
      {tool && (
        <ToolDetails
          tool={tool}
          edges={edges}
          faults={faults}
          isPinned={tool.id === selected}
          onClose={() => setSelected(undefined)}
        />
      )}
    </div>
  )
}

function Legend() {
  const t = useText().games.pipeline
  const lines = [
    [t.edges.clear, 'border-t border-input'],
    [t.edges.open, 'border-t-2 border-dashed border-red-500'],
    [t.edges.mended, 'border-t-2 border-amber-500'],
  ]
  return (
    <div className="mt-5 flex flex-wrap items-center gap-x-4 gap-y-1 text-xs text-muted-foreground">
      {lines.map(([name, look]) => (
        <span key={name} className="flex items-center gap-1.5">
          <span className={cn('w-5', look)} />
          {name}
        </span>
      ))}
      <span className="@2xl:ml-auto">{t.hint}</span>
    </div>
  )
}
