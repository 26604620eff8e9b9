import { useId, useLayoutEffect, useRef, useState } from 'react'
import type { GameEdge, GameFault } from '@/api/types'
import { curve, type Box } from './curves'
import { edgeState } from './states'

/** In the order in which they are painted. */
const LOOKS = {
  clear: 'text-input',
  lit: 'text-primary',
  mended: 'text-amber-500',
  open: 'text-red-500',
}
const ORDER = Object.keys(LOOKS)

type Props = { edges: GameEdge[]; faults: GameFault[]; active?: string }

/** Joins the elements of its parent that have a `data-tool`, wherever the layout puts them. */
export function Edges({ edges, faults, active }: Props) {
  const arrow = useId()
  const { ref, boxes } = useBoxes()
  const all = [...boxes.values()]
  const drawn = edges.flatMap((edge) => {
    const [from, to] = [boxes.get(edge.from), boxes.get(edge.to)]
    if (!from || !to) return []
    const isLit = edge.from === active || edge.to === active
    const state = edgeState(edge, faults)
    const look: keyof typeof LOOKS = state === 'clear' && isLit ? 'lit' : state
    return { name: `${edge.from} ${edge.to}`, path: curve(from, to, all), state, look, isLit }
  })

  return (
    <svg ref={ref} aria-hidden className="pointer-events-none absolute inset-0 size-full overflow-visible">
      {Object.entries(LOOKS).map(([look, colour]) => (
        <marker
          key={look}
          id={`${arrow}${look}`}
          className={colour}
          markerUnits="userSpaceOnUse"
          markerWidth={7}
          markerHeight={8}
          refX={6}
          refY={4}
          orient="auto"
        >
          <path d="M0 0 7 4 0 8z" fill="currentColor" />
        </marker>
      ))}
      {drawn
        .toSorted(
          (one, other) =>
            Number(one.isLit) - Number(other.isLit) || ORDER.indexOf(one.look) - ORDER.indexOf(other.look),
        )
        .map(({ name, path, state, look, isLit }) => (
          <path
            key={name}
            d={path}
            data-edge={name}
            data-state={state}
            fill="none"
            stroke="currentColor"
            strokeWidth={look === 'clear' ? 1 : 1.75}
            strokeDasharray={look === 'open' ? '5 3' : undefined}
            opacity={active && !isLit ? 0.3 : 1}
            markerEnd={`url(#${arrow}${look})`}
            className={`transition-opacity ${LOOKS[look]}`}
          />
        ))}
    </svg>
  )
}

function useBoxes() {
  const ref = useRef<SVGSVGElement>(null)
  const [boxes, setBoxes] = useState(new Map<string, Box>())
  useLayoutEffect(() => {
    const graph = ref.current?.parentElement
    if (!graph) return
    const resizes = new ResizeObserver(() => {
      const { x, y } = graph.getBoundingClientRect()
      const measured = [...graph.querySelectorAll<HTMLElement>('[data-tool]')].map((node) => {
        const { left, right, top, bottom } = node.getBoundingClientRect()
        return [
          node.dataset.tool ?? '',
          { left: left - x, right: right - x, top: top - y, bottom: bottom - y },
        ] as const
      })
      setBoxes(new Map(measured))
    })
    resizes.observe(graph)
    return () => resizes.disconnect()
  }, [])
  return { ref, boxes }
}
