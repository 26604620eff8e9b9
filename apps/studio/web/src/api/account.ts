import { queryOptions } from '@tanstack/react-query'
import { queryClient } from './queryClient'
import { nullIfSignedOut, request, requestJson, USER_SESSION } from './request'
import type { Credentials, Me, PasswordChange, Site } from './types'

/** Starts the key of every query that holds one user's things. */
export const USER_DATA = 'user'

export const siteQuery = queryOptions({
  queryKey: ['site'],
  queryFn: () => requestJson<Site>('GET', '/site'),
})

export const meQuery = queryOptions({
  queryKey: USER_SESSION,
  queryFn: () => requestJson<Me>('GET', '/me').catch(nullIfSignedOut),
})

export async function signIn(how: 'login' | 'register', credentials: Credentials) {
  await request('POST', `/auth/${how}`, credentials)
  queryClient.removeQueries({ queryKey: [USER_DATA] })
  queryClient.setQueryData(USER_SESSION, await requestJson<Me>('GET', '/me'))
}

export async function signOut() {
  await request('POST', '/auth/logout').catch(nullIfSignedOut)
  // A fresh page keeps no drafts, streams or messages for the next person.
  location.assign('/')
}

export function changePassword(change: PasswordChange) {
  return request('PUT', '/me/password', change)
}
