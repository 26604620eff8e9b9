import { ApiError, isTransient } from '@/api/ApiError'
import {
  announceChange,
  refreshConversation,
  refreshFiles,
  refreshList,
  restartLoad,
  showTitle,
  updateConversation,
} from '@/api/conversations'
import { replayReply } from '@/api/replyEvents'
import type { Conversation, Message, ReplyEvent } from '@/api/types'
import { createStore } from '@/state/store'
import { foldEvent } from './fold'

const FIRST_PAUSE_MS = 500
const LONGEST_PAUSE_MS = 8000

/** The streams that have dropped and not yet come back. */
export const droppedStreams = createStore<ReplyStream[]>([])

/** Follows one reply into the cached conversation, whether or not that is on screen. */
export class ReplyStream {
  readonly conversationId: string
  private readonly aborter = new AbortController()
  private question?: Message
  private reply?: Message
  private batch?: number
  private drops = 0

  constructor(conversationId: string, runningReply?: Message) {
    this.conversationId = conversationId
    this.reply = runningReply
  }

  get signal() {
    return this.aborter.signal
  }

  get isRunning() {
    return this.reply?.status === 'running' && !this.signal.aborted
  }

  /** Reads to the reply's end, reconnecting as often as it takes. */
  async follow(events = replayReply(this.conversationId, this.signal)) {
    while (await this.readUntilDropped(events)) {
      const pause = Math.min(FIRST_PAUSE_MS * 2 ** this.drops, LONGEST_PAUSE_MS)
      this.setDrops(this.drops + 1)
      await new Promise((resolve) => setTimeout(resolve, pause))
      events = replayReply(this.conversationId, this.signal)
    }
    this.close()
  }

  close() {
    this.aborter.abort()
    clearTimeout(this.batch)
    this.setDrops(0)
  }

  /** Puts what has streamed so far over a conversation, whose stored copy may be behind. */
  overlay(conversation: Conversation): Conversation {
    const messages = [...conversation.messages]
    for (const message of [this.question, this.reply]) {
      if (!message) continue
      const index = messages.findLastIndex(({ id }) => id === message.id)
      if (index >= 0) messages[index] = message
      else if (this.isRunning) messages.push(message)
    }
    return { ...conversation, messages }
  }

  receive(event: ReplyEvent) {
    if (this.drops > 0) this.setDrops(0)
    if (event.type === 'title') return showTitle(this.conversationId, event.title)

    if ('reply' in event && this.reply && event.reply.id !== this.reply.id) {
      // Another tab has rewound or gone on in the meantime.
      return this.giveUp()
    }
    if (event.type === 'started') this.question = event.question
    this.reply = 'reply' in event ? event.reply : this.reply && foldEvent(this.reply, event)

    if ('reply' in event && event.type !== 'started') {
      this.show()
      restartLoad(this.conversationId)
      refreshList()
      refreshFiles(this.conversationId)
      announceChange(this.conversationId)
    } else {
      this.batch ??= setTimeout(() => this.show(), batchMs(this.reply))
      if (event.type === 'tool_result') refreshFiles(this.conversationId)
    }
  }

  show() {
    clearTimeout(this.batch)
    this.batch = undefined
    updateConversation(this.conversationId, (old) => this.overlay(old))
  }

  /** True if the connection ended while the reply was still running. */
  private async readUntilDropped(events: AsyncIterable<ReplyEvent>) {
    try {
      for await (const event of events) {
        if (this.signal.aborted) break
        this.receive(event)
      }
    } catch (error) {
      if (error instanceof ApiError && !isTransient(error)) this.giveUp()
    }
    return this.isRunning
  }

  private giveUp() {
    this.close()
    refreshConversation(this.conversationId)
  }

  private setDrops(drops: number) {
    this.drops = drops
    const others = droppedStreams.get().filter((stream) => stream !== this)
    droppedStreams.set(drops > 0 ? [...others, this] : others)
  }
}

/** Long text costs more to draw, so it is drawn less often. */
function batchMs(reply?: Message) {
  const part = reply?.parts.at(-1)
  return Math.min(50 + (part?.type === 'text' ? part.text.length / 100 : 0), 200)
}
