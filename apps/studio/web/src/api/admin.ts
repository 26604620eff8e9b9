import { queryOptions } from '@tanstack/react-query'
import { meQuery, siteQuery } from './account'
import { pagedQuery } from './pagedQuery'
import { queryClient } from './queryClient'
import { ADMIN_SESSION, nullIfSignedOut, request, requestJson } from './request'
import type {
  AdminKey,
  AdminSettings,
  Conversation,
  ConversationList,
  Credentials,
  FailureList,
  ModelChange,
  NewPassword,
  SettingsChange,
  SkillList,
  Stats,
  UserList,
} from './types'

export type SiteImage = 'favicon' | 'background'

const USERS = ['admin', 'users']
const modelRoute = (name: string) => `/admin/models/${encodeURIComponent(name)}`

export const settingsQuery = queryOptions({
  queryKey: ADMIN_SESSION,
  queryFn: () => requestJson<AdminSettings>('GET', '/admin/settings').catch(nullIfSignedOut),
})

export const statsQuery = queryOptions({
  queryKey: ['admin', 'stats'],
  queryFn: () => requestJson<Stats>('GET', '/admin/stats'),
})

export const failuresQuery = queryOptions({
  queryKey: ['admin', 'failures'],
  queryFn: () => requestJson<FailureList>('GET', '/admin/failures'),
})

export const skillsQuery = queryOptions({
  queryKey: ['admin', 'skills'],
  queryFn: () => requestJson<SkillList>('GET', '/admin/skills'),
})

export function usersQuery(search: string) {
  return pagedQuery(USERS, '/admin/users', search, (page: UserList) => page.users)
}

export function allConversationsQuery(search: string) {
  const rowsOf = (page: ConversationList) => page.conversations
  return pagedQuery(['admin', 'conversations'], '/admin/conversations', search, rowsOf)
}

export function anyConversationQuery(id: string) {
  return queryOptions({
    queryKey: ['admin', 'conversation', id],
    queryFn: () => requestJson<Conversation>('GET', `/admin/conversations/${encodeURIComponent(id)}`),
  })
}

export async function signInAsAdmin(key: AdminKey) {
  await request('POST', '/admin/login', key)
  queryClient.setQueryData(ADMIN_SESSION, await requestJson<AdminSettings>('GET', '/admin/settings'))
}

export async function signOutAsAdmin() {
  await request('POST', '/admin/logout').catch(nullIfSignedOut)
  location.assign('/admin')
}

export async function changeSettings(change: SettingsChange) {
  showSettings(await requestJson('PATCH', '/admin/settings', change))
}

export async function saveModel(name: string, change: ModelChange) {
  showSettings(await requestJson('PUT', modelRoute(name), change))
}

export async function removeModel(name: string) {
  showSettings(await requestJson('DELETE', modelRoute(name)))
}

export function testModel(name: string) {
  return request('POST', `${modelRoute(name)}/test`)
}

export async function setImage(image: SiteImage, file: File | undefined) {
  await request(file ? 'PUT' : 'DELETE', `/admin/images/${image}`, file)
  await queryClient.invalidateQueries({ queryKey: siteQuery.queryKey })
}

export async function uploadSkills(zip: File) {
  queryClient.setQueryData(skillsQuery.queryKey, await requestJson<SkillList>('POST', '/admin/skills', zip))
}

export async function removeSkill(name: string) {
  const left = await requestJson<SkillList>('DELETE', `/admin/skills/${encodeURIComponent(name)}`)
  queryClient.setQueryData(skillsQuery.queryKey, left)
}

export async function addUser(credentials: Credentials) {
  await request('POST', '/admin/users', credentials)
  await queryClient.invalidateQueries({ queryKey: USERS })
}

export function resetPassword(userId: string, password: NewPassword) {
  return request('PUT', `/admin/users/${userId}/password`, password)
}

function showSettings(settings: AdminSettings) {
  queryClient.setQueryData(ADMIN_SESSION, settings)
  void queryClient.invalidateQueries({ queryKey: siteQuery.queryKey })
  void queryClient.invalidateQueries({ queryKey: meQuery.queryKey })
}
