import { createContext, use } from 'react'
import type { Project, Target } from '@/api/types'

export const VIEWS = ['preview', 'code', 'files', 'versions'] as const
export type View = (typeof VIEWS)[number]

/** A line to show. A new object shows it again. */
export type Place = { file: string; line?: number }

export type Workspace = {
  project: Project
  /** The element that the next message is about. */
  target?: Target
  aim: (target?: Target) => void
  /** `chat` counts only on a narrow screen, where the two halves take turns. */
  show: (view: View | 'chat') => void
  openSource: (place: Place) => void
}

export const WorkspaceContext = createContext<Workspace | null>(null)

export function useWorkspace() {
  const workspace = use(WorkspaceContext)
  if (!workspace) throw new Error('useWorkspace needs an open project')
  return workspace
}
