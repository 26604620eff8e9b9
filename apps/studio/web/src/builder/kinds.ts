import type { ProjectSummary } from '@/api/types'

export const isGame = ({ template }: ProjectSummary) => template === 'game'

export const pageOf = (project: ProjectSummary) => `/${isGame(project) ? 'games' : 'build'}/${project.id}`
