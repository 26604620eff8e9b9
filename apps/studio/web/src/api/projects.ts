import { keepPreviousData, queryOptions } from '@tanstack/react-query'
import { USER_DATA } from './account'
import { isTransient } from './ApiError'
import { pagedQuery } from './pagedQuery'
import { queryClient } from './queryClient'
import { request, requestJson } from './request'
import type {
  BuilderInfo,
  CardAnswer,
  Changes,
  FindingList,
  Instruction,
  NewProject,
  Preview,
  Project,
  ProjectList,
  ProjectSummary,
  SourceFile,
  SourceList,
  SourceMove,
  SourceText,
  UploadedPicture,
  Version,
  VersionList,
  WithModel,
} from './types'

export const PROJECT_LISTS = [USER_DATA, 'projects']
/** Asking again also keeps the dev server from being stopped as idle. */
const PREVIEW_PERIOD_MS = 30_000
const PREVIEW_RETRY_MS = 5000

export const projectKey = (id: string, ...more: unknown[]) => [USER_DATA, 'project', id, ...more]
const sourceRoute = (id: string, path: string) => `/projects/${id}/file?path=${encodeURIComponent(path)}`
const partOf = <T>(id: string, route: string, changesWith: unknown) =>
  queryOptions({
    queryKey: projectKey(id, route, changesWith),
    queryFn: () => requestJson<T>('GET', `/projects/${id}/${route}`),
    placeholderData: keepPreviousData,
  })

export const zipUrl = (id: string) => `/api/projects/${id}/export`
export const sourceUrl = (id: string, path: string) => `/api${sourceRoute(id, path)}`
export const pictureUrl = (id: string, hash: string) => `/api/projects/${id}/pictures/${hash}`

export const builderQuery = queryOptions({
  queryKey: [USER_DATA, 'builder'],
  queryFn: () => requestJson<BuilderInfo>('GET', '/builder'),
})

export const projectsQuery = (search: string) =>
  pagedQuery(PROJECT_LISTS, '/projects', search, (page: ProjectList) => page.projects)

/** Loaded once. `awaitChange` keeps it current. */
export const projectQuery = (id: string) =>
  queryOptions({
    queryKey: projectKey(id),
    queryFn: () => requestJson<Project>('GET', `/projects/${id}`),
    staleTime: Infinity,
  })

export const sourcesQuery = ({ id, head }: Project) => partOf<SourceList>(id, 'files', head)

/** Work can add a version or amend a verdict and leave `head` as it is, so this follows the revision. */
export const versionsQuery = ({ id, head, isBusy, revision }: Project) =>
  queryOptions({ ...partOf<VersionList>(id, 'versions', [head, isBusy ? 'busy' : revision]), gcTime: 0 })

export const changesQuery = (id: string, version: number) =>
  partOf<Changes>(id, `versions/${version}/diff`, null)

export const sourceQuery = (id: string, { path, hash }: Pick<SourceFile, 'path' | 'hash'>) =>
  queryOptions({
    queryKey: projectKey(id, 'source', hash),
    queryFn: async () => (await request('GET', sourceRoute(id, path))).text(),
    staleTime: Infinity,
  })

export const previewQuery = ({ id, head }: Project) =>
  queryOptions({
    queryKey: projectKey(id, 'preview', head),
    queryFn: () => requestJson<Preview>('POST', `/projects/${id}/preview`),
    placeholderData: keepPreviousData,
    refetchInterval({ state }) {
      if (!state.error) return PREVIEW_PERIOD_MS
      return isTransient(state.error) ? PREVIEW_RETRY_MS : false
    },
    gcTime: 0,
  })

/** A preview ends with the server that runs it, and asking for it starts it again. */
export const revivePreview = (id: string) =>
  queryClient.invalidateQueries({ queryKey: projectKey(id, 'preview') })

/** Returns once the project has changed, or the server has waited long enough. `atOnce` doesn't wait. */
export async function awaitChange(id: string, signal: AbortSignal, atOnce = false) {
  const old = queryClient.getQueryData(projectQuery(id).queryKey)
  if (!old) throw new Error('the project is not loaded')
  const route = atOnce ? `/projects/${id}` : `/projects/${id}?after=${old.revision}`
  const news: Project = await (await request('GET', route, undefined, signal)).json()
  const cards = new Map([...old.cards, ...news.cards].map((card) => [card.position, card]))
  queryClient.setQueryData(projectQuery(id).queryKey, { ...news, cards: [...cards.values()] })
  if (old.isBusy && !news.isBusy) void queryClient.invalidateQueries({ queryKey: builderQuery.queryKey })
}

export const createProject = (project: NewProject) =>
  requestJson<ProjectSummary>('POST', '/projects', project)

export const keepSpare = (project: NewProject) => request('POST', '/builder/spare', project)

export async function renameProject(id: string, title: string) {
  await request('PATCH', `/projects/${id}`, { title })
  await queryClient.invalidateQueries({ queryKey: PROJECT_LISTS })
}

export async function deleteProject(id: string) {
  await request('DELETE', `/projects/${id}`)
  queryClient.removeQueries({ queryKey: projectKey(id) })
  await queryClient.invalidateQueries({ queryKey: PROJECT_LISTS })
}

export const instruct = (id: string, said: Instruction) => request('POST', `/projects/${id}/messages`, said)
export const answerCard = (id: string, position: number, answer: CardAnswer) =>
  request('POST', `/projects/${id}/cards/${position}`, answer)
export const startWork = (id: string, work: 'review' | 'retry', model: WithModel) =>
  request('POST', `/projects/${id}/${work}`, model)
export const stopWork = (id: string) => request('POST', `/projects/${id}/stop`)
export const saveSource = (id: string, source: SourceText) =>
  requestJson<Version>('PUT', `/projects/${id}/file`, source)
export const moveSource = (id: string, paths: SourceMove) => request('PATCH', `/projects/${id}/file`, paths)
export const deleteSource = (id: string, path: string) => request('DELETE', sourceRoute(id, path))
export const uploadPicture = (id: string, name: string, bytes: Blob) =>
  requestJson<UploadedPicture>('POST', `/projects/${id}/pictures?name=${encodeURIComponent(name)}`, bytes)
export const checkSource = (id: string, source: SourceText) =>
  requestJson<FindingList>('POST', `/projects/${id}/check`, source)
export const restoreVersion = (id: string, version: number) =>
  request('POST', `/projects/${id}/versions/${version}/restore`)
export const setShared = (id: string, isShared: boolean) =>
  request(isShared ? 'PUT' : 'DELETE', `/projects/${id}/share`)
