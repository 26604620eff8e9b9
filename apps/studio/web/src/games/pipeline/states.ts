import type { GameEdge, GameFault, GameOutline } from '@/api/types'
import { isDesigned, type Work } from '../works'

export type ToolState = 'waiting' | 'running' | 'repairing' | 'passed' | 'failed' | 'kept'
export type Contract = 'open' | 'holds' | 'broken'
export type EdgeState = 'clear' | 'mended' | 'open'

export type ToolNode = { id: string; state: ToolState; repairs: number; error: string | null }
export type Phase = { id: string; contract: Contract; tools: ToolNode[] }

/** A card lists only the tools that its work ran. The rest are kept if an earlier piece of work wrote them. */
export function statesOf(outline: GameOutline, work: Work, works: Work[]): Phase[] {
  const earlier = works.slice(0, works.indexOf(work))
  const wasWritten = (id: string) =>
    earlier.some(({ tools }) => tools.some((tool) => tool.id === id && tool.progress === 'passed'))

  return [...new Set(outline.tools.map(({ phase }) => phase))].map((id) => {
    const hasHeld = work.phases.includes(id) || isDesigned(work)
    const tools = outline.tools
      .filter(({ phase }) => phase === id)
      .map((tool) => nodeOf(tool.id, work, hasHeld || wasWritten(tool.id)))
    return { id, tools, contract: contractOf(tools, hasHeld) }
  })
}

function nodeOf(id: string, work: Work, isWritten: boolean): ToolNode {
  const ran = work.tools.find((tool) => tool.id === id)
  if (!ran) return { id, state: isWritten ? 'kept' : 'waiting', repairs: 0, error: null }
  const { progress, repairs, error } = ran
  if (progress === 'passed' || progress === 'failed') return { id, state: progress, repairs, error }
  if (progress !== 'running' || work.card.status !== 'running')
    return { id, state: 'waiting', repairs, error }
  const isAtFault = work.faults.some((fault) => fault.to === id && !fault.isMended && !isOrder(fault))
  return { id, state: isAtFault ? 'repairing' : 'running', repairs, error }
}

function contractOf(tools: ToolNode[], hasHeld: boolean): Contract {
  if (tools.some(({ state }) => state === 'failed')) return 'broken'
  return tools.every(({ state }) => state === 'kept' || (hasHeld && state === 'passed')) ? 'holds' : 'open'
}

/** A change reaches its tools as faults, though nothing was wrong. */
export const isOrder = ({ by }: GameFault) => by === 'change'

export function edgeState({ from, to }: GameEdge, faults: GameFault[]): EdgeState {
  const own = faults.filter((fault) => fault.from === from && fault.to === to && !isOrder(fault))
  if (own.length === 0) return 'clear'
  return own.every(({ isMended }) => isMended) ? 'mended' : 'open'
}
