import type { Message } from '@/api/types'
import { storedDraft } from '@/state/draft'
import { forgetDraftFile } from '@/state/draftFiles'
import { createStore } from '@/state/store'

/** It has a `path` once it is in the workspace. Until then, `fileKey` finds it in this browser. */
export type Attachment = { name: string; size: number } & ({ path: string } | { fileKey: string })

type Draft = { text: string; attachments: Attachment[] }

export const EMPTY_DRAFT: Draft = { text: '', attachments: [] }

/** The conversations whose message is on its way. It is not stored, or a reload would leave a composer locked. */
export const sendingIn = createStore<(string | undefined)[]>([])

/** Each conversation has a draft of its own. The new chat has no id. */
export function draftOf(conversationId: string | undefined) {
  return storedDraft(`chat.${conversationId ?? 'new'}`, EMPTY_DRAFT)
}

/** The browser's copy of a file goes when the file leaves the draft. */
export function changeDraft(conversationId: string | undefined, change: Partial<Draft>) {
  const draft = draftOf(conversationId)
  const before = fileKeysOf(draft.get())
  draft.set({ ...draft.get(), ...change })
  const after = fileKeysOf(draft.get())
  for (const key of before) {
    if (!after.includes(key)) forgetDraftFile(key)
  }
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

function fileKeysOf({ attachments }: Draft) {
  return attachments.flatMap((attachment) => ('fileKey' in attachment ? [attachment.fileKey] : []))
}
