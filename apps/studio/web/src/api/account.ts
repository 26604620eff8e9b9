import { queryOptions } from '@tanstack/react-query'
import { forgetDrafts } from '@/state/draft'
import { forgetDraftFiles } from '@/state/draftFiles'
import { onChangeInOtherWindow, tellOtherWindows } from './otherWindows'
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

/** Ends the admin's session too, and leaves nothing in this browser for the next person. */
export async function signOut() {
  const answer = await request('POST', '/auth/logout').catch(nullIfSignedOut)
  // The admin's session may have outlived the user's.
  if (!answer) await request('POST', '/admin/logout').catch(nullIfSignedOut)
  forgetDrafts()
  await forgetDraftFiles()
  tellOtherWindows({ type: 'signed_out' })
  // A fresh page holds no streams or messages.
  location.assign('/')
}

onChangeInOtherWindow(({ type }) => {
  if (type === 'signed_out') location.assign('/')
})

export function changePassword(change: PasswordChange) {
  return request('PUT', '/me/password', change)
}
