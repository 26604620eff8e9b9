import { skipToken, useQuery } from '@tanstack/react-query'
import { useEffect } from 'react'
import { hasCode } from '@/api/ApiError'
import { conversationKey, loadConversation } from '@/api/conversations'
import { resumeReply, withRunningReply } from './reply/streams'

/** Loads a conversation, and picks up its reply if one is running. */
export function useConversation(id: string | undefined) {
  const query = useQuery({
    queryKey: conversationKey(id ?? ''),
    queryFn: id ? () => loadConversation(id).then(withRunningReply) : skipToken,
  })
  const last = query.data?.messages.at(-1)

  useEffect(() => {
    if (id && last?.status === 'running') resumeReply(id, last)
  }, [id, last])

  // It has been deleted elsewhere.
  const isGone = hasCode(query.error, 'not_found')
  return { data: isGone ? undefined : query.data, error: query.error, refetch: query.refetch }
}
