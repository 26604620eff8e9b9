import { queryOptions } from '@tanstack/react-query'
import { USER_DATA } from './account'
import { onChangeInOtherWindow, tellOtherWindows } from './otherWindows'
import { pagedQuery } from './pagedQuery'
import { queryClient } from './queryClient'
import { request, requestJson } from './request'
import type {
  Conversation,
  ConversationList,
  ConversationSummary,
  FileList,
  Renaming,
  WorkspaceFile,
} from './types'

const LIST = [USER_DATA, 'conversations']

export const conversationKey = (id: string) => [USER_DATA, 'conversation', id]
export const exportUrl = (id: string, locale: string) => `/api/conversations/${id}/export?language=${locale}`
export const fileUrl = (id: string, path: string) => `/api${fileRoute(id, path)}`
const fileRoute = (id: string, path: string) => `/conversations/${id}/file?path=${encodeURIComponent(path)}`

export function conversationsQuery(search: string) {
  return pagedQuery(LIST, '/conversations', search, (page: ConversationList) => page.conversations)
}

export function filesQuery(id: string) {
  return queryOptions({
    queryKey: [USER_DATA, 'files', id],
    queryFn: () => requestJson<FileList>('GET', `/conversations/${id}/files`),
  })
}

export function refreshList() {
  void queryClient.invalidateQueries({ queryKey: LIST })
}

export function refreshConversation(id: string) {
  void queryClient.invalidateQueries({ queryKey: conversationKey(id) })
}

/** A load that is under way may be older than what the cache has just been told, and would overwrite it. */
export function restartLoad(id: string) {
  void queryClient.refetchQueries({ queryKey: conversationKey(id), fetchStatus: 'fetching' })
}

export function refreshFiles(id: string) {
  void queryClient.invalidateQueries({ queryKey: filesQuery(id).queryKey })
}

/** Loads again all that may have changed elsewhere. */
export function catchUp(id: string) {
  refreshConversation(id)
  refreshFiles(id)
  refreshList()
}

/** Has this browser's other windows catch up with a conversation. */
export function announceChange(id: string) {
  tellOtherWindows({ type: 'conversation', id })
}

onChangeInOtherWindow((change) => {
  if (change.type === 'conversation') catchUp(change.id)
})

export function updateConversation(id: string, change: (old: Conversation) => Conversation) {
  queryClient.setQueryData<Conversation>(conversationKey(id), (old) => old && change(old))
}

export function hideMessagesFrom(id: string, messageId: string) {
  updateConversation(id, (old) => {
    const index = old.messages.findIndex((message) => message.id === messageId)
    return index < 0 ? old : { ...old, messages: old.messages.slice(0, index) }
  })
}

export function showTitle(id: string, title: string) {
  updateConversation(id, (old) => ({ ...old, title }))
  restartLoad(id)
  refreshList()
  announceChange(id)
}

export function loadConversation(id: string) {
  return requestJson<Conversation>('GET', `/conversations/${id}`)
}

export async function createConversation() {
  const summary = await requestJson<ConversationSummary>('POST', '/conversations', {})
  queryClient.setQueryData<Conversation>(conversationKey(summary.id), { ...summary, messages: [] })
  return summary.id
}

export async function renameConversation(id: string, renaming: Renaming) {
  await request('PATCH', `/conversations/${id}`, renaming)
  showTitle(id, renaming.title)
}

export async function deleteConversation(id: string) {
  await request('DELETE', `/conversations/${id}`)
  queryClient.removeQueries({ queryKey: conversationKey(id) })
  refreshList()
  announceChange(id)
}

export function deleteMessagesFrom(id: string, messageId: string) {
  return request('DELETE', `/conversations/${id}/messages/${messageId}`)
}

export function stopReply(id: string) {
  return request('POST', `/conversations/${id}/stop`)
}

export async function uploadAttachment(id: string, file: File) {
  const route = `/conversations/${id}/attachments?name=${encodeURIComponent(file.name)}`
  const stored = await requestJson<WorkspaceFile>('POST', route, file)
  refreshFiles(id)
  return stored
}

export async function deleteFile(id: string, path: string) {
  await request('DELETE', fileRoute(id, path))
  refreshFiles(id)
  announceChange(id)
}
