import type { ProjectSummary } from '@/api/types'

export const isGame = ({ template }: ProjectSummary) => template === 'game'

export const pageOf = (project: ProjectSummary) => `/${isGame(project) ? 'games' : 'build'}/${project.id}`

/** The templates that are apps already. */
export const STARTERS = ['dashboard', 'landing', 'shop'] as const

export const starterThumbnail = (name: (typeof STARTERS)[number]) => `/templates/${name}.webp`

/** Until QA has seen a project, the picture of its template stands in. */
export function thumbnailOf({ thumbnailUrl, template }: ProjectSummary) {
  const starter = STARTERS.find((name) => name === template)
  return thumbnailUrl ?? (starter && starterThumbnail(starter))
}
