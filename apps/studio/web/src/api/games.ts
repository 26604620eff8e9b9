import { keepPreviousData, queryOptions } from '@tanstack/react-query'
import { pagedQuery } from './pagedQuery'
import { PROJECT_LISTS, projectKey } from './projects'
import { request, requestJson } from './request'
import type {
  GameChange,
  GameComparison,
  GameDesign,
  GameOutline,
  NewGame,
  Project,
  ProjectList,
  ProjectSummary,
  Share,
  WithModel,
} from './types'

/** What is behind a `GameRequest`'s address. */
type Exchange = { prompt: string; reply: string | null; error: string | null }

export const outlineQuery = queryOptions({
  queryKey: ['gameOutline'],
  queryFn: () => requestJson<GameOutline>('GET', '/games/outline'),
  staleTime: Infinity,
})

export const gamesQuery = (search: string) =>
  pagedQuery([...PROJECT_LISTS, 'games'], '/games', search, (page: ProjectList) => page.projects)

/** Work that changes no file still amends its version, so this is asked again when work ends. */
export const designQuery = ({ id, isBusy }: Project, version: number) =>
  queryOptions({
    queryKey: projectKey(id, 'design', version, isBusy),
    queryFn: () => requestJson<GameDesign>('GET', `/games/${id}/versions/${version}`),
    placeholderData: keepPreviousData,
  })

export const comparisonQuery = (id: string, a: number, b: number) =>
  queryOptions({
    queryKey: projectKey(id, 'comparison', a, b),
    queryFn: () => requestJson<GameComparison>('GET', `/games/${id}/comparison?a=${a}&b=${b}`),
    staleTime: Infinity,
  })

/** Builds the version. Its address lasts only until the next change. */
export const siteQuery = ({ id, head }: Project, version: number) =>
  queryOptions({
    queryKey: projectKey(id, 'site', version, head),
    queryFn: () => requestJson<Share>('PUT', `/games/${id}/versions/${version}/site`),
    staleTime: Infinity,
    gcTime: 0,
  })

export const exchangeQuery = (id: string, url: string) =>
  queryOptions({
    queryKey: projectKey(id, 'exchange', url),
    queryFn: () => requestJson<Exchange>('GET', url.replace(/^\/api/, '')),
    staleTime: Infinity,
  })

export const createGame = (game: NewGame) => requestJson<ProjectSummary>('POST', '/games', game)
export const changeGame = (id: string, change: GameChange) => request('POST', `/games/${id}/changes`, change)
export const resumeGame = (id: string, model: WithModel) => request('POST', `/games/${id}/resume`, model)
