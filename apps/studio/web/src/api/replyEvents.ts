import { createParser } from 'eventsource-parser'
import { ApiError } from './ApiError'
import { request } from './request'
import type { NewMessage, ReplyEvent } from './types'

export async function* postMessage(id: string, message: NewMessage, signal: AbortSignal) {
  yield* readEvents(await request('POST', `/conversations/${id}/messages`, message, signal))
}

/** The latest reply, replayed from its start. */
export async function* replayReply(id: string, signal: AbortSignal) {
  yield* readEvents(await request('GET', `/conversations/${id}/reply`, undefined, signal))
}

async function* readEvents(response: Response): AsyncGenerator<ReplyEvent> {
  if (!response.body) return
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader()
  const events: ReplyEvent[] = []
  const parser = createParser({ onEvent: ({ data }) => data && events.push(JSON.parse(data)) })

  for (;;) {
    const chunk = await reader.read().catch(() => {
      throw new ApiError('offline')
    })
    if (chunk.done) return
    parser.feed(chunk.value)
    yield* events.splice(0)
  }
}
