import { createContext, use } from 'react'
import type { Project } from '@/api/types'
import type { Work } from './works'

export const VIEWS = ['play', 'pipeline', 'design', 'assets', 'history', 'requests'] as const
export type View = (typeof VIEWS)[number]

export type OpenGame = {
  project: Project
  /** Oldest first. */
  works: Work[]
  /** `chat` counts only on a narrow screen, where the two halves take turns. */
  show: (view: View | 'chat') => void
}

export const GameContext = createContext<OpenGame | null>(null)

export function useGame() {
  const game = use(GameContext)
  if (!game) throw new Error('useGame needs an open game')
  return game
}
