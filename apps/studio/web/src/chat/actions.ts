import { navigate } from 'wouter/use-browser-location'
import {
  conversationKey,
  createConversation,
  deleteConversation,
  deleteMessagesFrom,
  loadConversation,
  refreshConversation,
  refreshList,
  updateConversation,
  uploadAttachment,
} from '@/api/conversations'
import { queryClient } from '@/api/queryClient'
import type { Message } from '@/api/types'
import { toastError } from '@/i18n/describeError'
import { chosenOptions } from './composer/choices'
import { changeDraft, draftOf, EMPTY_DRAFT, restoreToDraft } from './composer/draft'
import { fitImage } from './composer/fitImage'
import { closeStreams, startReply } from './reply/streams'

/** Sends what is in the composer, which keeps it unless the server takes it. */
export function sendDraft(id: string | undefined) {
  return whileSending(id, async () => {
    const { text, attachments } = draftOf(id).get()
    const sent = await inConversation(id, async (target) => {
      const paths = []
      for (const attachment of attachments) {
        paths.push(attachment instanceof File ? await upload(target, attachment) : attachment.path)
      }
      await ask(target, text.trim(), paths)
    })
    draftOf(id).set(EMPTY_DRAFT)
    return sent
  })
}

/** Sends a suggestion or a starter, and leaves the composer as it is. */
export function sendText(id: string | undefined, text: string) {
  return whileSending(id, () => inConversation(id, (target) => ask(target, text, [])))
}

export function retry(id: string, question: Message, last: Message) {
  return whileSending(id, async () => {
    // Another window may have gone on, and its messages would be deleted.
    if ((await loadConversation(id)).messages.at(-1)?.id !== last.id) {
      refreshConversation(id)
      return id
    }
    await dropFrom(id, question)
    await ask(
      id,
      question.content,
      question.attachments.map(({ path }) => path),
    ).catch((error) => {
      restoreToDraft(id, question)
      throw error
    })
    return id
  })
}

export async function rewind(id: string, message: Message) {
  await dropFrom(id, message)
  if (message.role === 'user') restoreToDraft(id, message)
}

export async function discard(id: string) {
  await deleteConversation(id)
  closeStreams(id)
  if (location.pathname === `/c/${id}`) navigate('/', { replace: true })
}

async function whileSending(id: string | undefined, send: () => Promise<string>) {
  if (draftOf(id).get().isSending) return
  changeDraft(id, { isSending: true })
  try {
    const target = await send()
    if (!id && location.pathname === '/') navigate(`/c/${target}`)
  } catch (error) {
    toastError(error)
    if (id) refreshConversation(id)
  } finally {
    changeDraft(id, { isSending: false })
  }
}

/** Makes a conversation if there is none yet, and keeps it only if its first message goes through. */
async function inConversation(id: string | undefined, send: (id: string) => Promise<void>) {
  const target = id ?? (await createConversation())
  try {
    await send(target)
    return target
  } catch (error) {
    if (!id) deleteConversation(target).catch(refreshList)
    throw error
  }
}

/** Remembers the path, so that sending again after a failure doesn't upload a second copy. */
async function upload(id: string, file: File) {
  const { path, size } = await uploadAttachment(id, await fitImage(file))
  const { attachments } = draftOf(id).get()
  changeDraft(id, {
    attachments: attachments.map((old) => (old === file ? { name: file.name, size, path } : old)),
  })
  return path
}

function ask(id: string, content: string, attachments: string[]) {
  return startReply(id, { content, attachments, ...chosenOptions() })
}

async function dropFrom(id: string, message: Message) {
  await deleteMessagesFrom(id, message.id)
  closeStreams(id)
  await queryClient.cancelQueries({ queryKey: conversationKey(id) })
  updateConversation(id, (old) => {
    const index = old.messages.findIndex((other) => other.id === message.id)
    return index < 0 ? old : { ...old, messages: old.messages.slice(0, index) }
  })
  refreshList()
}
