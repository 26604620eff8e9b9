import { ApiError } from '@/api/ApiError'
import { announceChange, conversationKey, hideMessagesFrom, refreshList } from '@/api/conversations'
import { queryClient } from '@/api/queryClient'
import { postMessage } from '@/api/replyEvents'
import type { Conversation, Message, NewMessage } from '@/api/types'
import { ReplyStream } from './ReplyStream'

/** Over HTTP/1.1 a browser has six connections to a host. A closed stream resumes when its chat is opened. */
const MAX_STREAMS = 3

let streams: ReplyStream[] = []

/** Resolves once the server has stored the message. The reply goes on in the background. */
export async function startReply(conversationId: string, message: NewMessage) {
  const stream = register(new ReplyStream(conversationId))
  const events = postMessage(conversationId, message, stream.signal)
  try {
    const first = await events.next()
    if (first.done) throw new ApiError('offline')
    // An answer that is already on its way wouldn't have these messages.
    await queryClient.cancelQueries({ queryKey: conversationKey(conversationId) })
    if (message.replaces) hideMessagesFrom(conversationId, message.replaces)
    stream.receive(first.value)
  } catch (error) {
    stream.close()
    throw error
  }
  stream.show()
  refreshList()
  announceChange(conversationId)
  void stream.follow(events)
}

export function resumeReply(conversationId: string, reply: Message) {
  if (!runningIn(conversationId)) void register(new ReplyStream(conversationId, reply)).follow()
}

export function closeStreams(conversationId: string) {
  for (const stream of streams) if (stream.conversationId === conversationId) stream.close()
}

export function withRunningReply(conversation: Conversation) {
  return runningIn(conversation.id)?.overlay(conversation) ?? conversation
}

function runningIn(conversationId: string) {
  return streams.find((stream) => stream.conversationId === conversationId && stream.isRunning)
}

function register(stream: ReplyStream) {
  streams = [...streams.filter(({ signal }) => !signal.aborted), stream]
  if (streams.length > MAX_STREAMS) streams[0]?.close()
  return stream
}
