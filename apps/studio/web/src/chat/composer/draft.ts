import type { Message } from '@/api/types'
import { createStore, type Store } from '@/state/store'

/** A File until it has been uploaded. */
export type Attachment = File | { name: string; size: number; path: string }

export type Draft = { text: string; attachments: Attachment[]; isSending: boolean }

export const EMPTY_DRAFT: Draft = { text: '', attachments: [], isSending: false }

const drafts = new Map<string | undefined, Store<Draft>>()

/** Each conversation keeps its draft while another is open. The new chat has no id. */
export function draftOf(conversationId: string | undefined) {
  const draft = drafts.get(conversationId) ?? createStore(EMPTY_DRAFT)
  drafts.set(conversationId, draft)
  return draft
}

export function changeDraft(conversationId: string | undefined, change: Partial<Draft>) {
  const draft = draftOf(conversationId)
  draft.set({ ...draft.get(), ...change })
}

/** Puts a message back in the composer, ahead of anything that has been typed there. */
export function restoreToDraft(conversationId: string, message: Message) {
  const { text, attachments } = draftOf(conversationId).get()
  const restored = message.attachments.map(({ path, size }) => ({
    name: path.split('/').at(-1) ?? path,
    size,
    path,
  }))
  changeDraft(conversationId, {
    text: [message.content, text].filter(Boolean).join('\n\n'),
    attachments: [...restored, ...attachments],
  })
}
