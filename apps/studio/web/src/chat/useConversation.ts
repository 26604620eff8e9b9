import { skipToken, useQuery } from '@tanstack/react-query'
import { useEffect } from 'react'
import { hasCode } from '@/api/ApiError'
import { catchUp, conversationKey, loadConversation } from '@/api/conversations'
import { resumeReply, withRunningReply } from './reply/streams'

/** How soon a window that is left open shows a turn from another device. */
const POLL_MS = 15_000

/** Loads a conversation, and picks up its reply if one is running. */
export function useConversation(id: string | undefined) {
  const query = useQuery({
    queryKey: conversationKey(id ?? ''),
    queryFn: id ? () => loadConversation(id).then(withRunningReply) : skipToken,
    refetchInterval: ({ state }) => state.data?.messages.at(-1)?.status !== 'running' && POLL_MS,
  })
  const last = query.data?.messages.at(-1)

  useEffect(() => {
    if (id && last?.status === 'running') resumeReply(id, last)
  }, [id, last])

  // React Query refetches when a tab is shown, but not when the user moves between windows that stay in sight.
  useEffect(() => {
    if (!id) return
    const onFocus = () => catchUp(id)
    addEventListener('focus', onFocus)
    return () => removeEventListener('focus', onFocus)
  }, [id])

  // It has been deleted elsewhere.
  const isGone = hasCode(query.error, 'not_found')
  return { data: isGone ? undefined : query.data, error: query.error, refetch: query.refetch }
}
