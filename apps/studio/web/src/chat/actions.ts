import { navigate } from 'wouter/use-browser-location'
import { ApiError } from '@/api/ApiError'
import {
  announceChange,
  conversationKey,
  createConversation,
  deleteConversation,
  deleteMessagesFrom,
  hideMessagesFrom,
  refreshConversation,
  refreshList,
  uploadAttachment,
} from '@/api/conversations'
import { queryClient } from '@/api/queryClient'
import type { Message } from '@/api/types'
import { toastError } from '@/i18n/describeError'
import { readDraftFile } from '@/state/draftFiles'
import { chosenOptions } from './composer/choices'
import { type Attachment, changeDraft, draftOf, EMPTY_DRAFT, restoreToDraft, sendingIn } from './composer/draft'
import { fitImage } from './composer/fitImage'
import { closeStreams, startReply } from './reply/streams'

/** Sends what is in the composer, which keeps it unless the server takes it. */
export function sendDraft(id: string | undefined) {
  return whileSending(id, async () => {
    const { text, attachments } = draftOf(id).get()
    const sent = await inConversation(id, async (target) => {
      const paths = []
      for (const attachment of attachments) {
        paths.push(await upload(target, attachment))
      }
      await ask(target, text.trim(), paths)
    })
    changeDraft(id, EMPTY_DRAFT)
    return sent
  })
}

/** Sends a suggestion or a starter, and leaves the composer as it is. */
export function sendText(id: string | undefined, text: string) {
  return whileSending(id, () => inConversation(id, (target) => ask(target, text, [])))
}

/** Asks the last question again. The server drops the old turn only if it takes the new one. */
export function retry(id: string, question: Message) {
  const attachments = question.attachments.map(({ path }) => path)
  return whileSending(id, async () => {
    await startReply(id, { content: question.content, attachments, replaces: question.id, ...chosenOptions() })
    return id
  })
}

export async function rewind(id: string, message: Message) {
  await deleteMessagesFrom(id, message.id)
  if (message.role === 'user') restoreToDraft(id, message)
  closeStreams(id)
  await queryClient.cancelQueries({ queryKey: conversationKey(id) })
  hideMessagesFrom(id, message.id)
  // A title that came from the first message has gone with it.
  refreshConversation(id)
  refreshList()
  announceChange(id)
}

export async function discard(id: string) {
  await deleteConversation(id)
  closeStreams(id)
  changeDraft(id, EMPTY_DRAFT)
  if (location.pathname === `/c/${id}`) navigate('/', { replace: true })
}

async function whileSending(id: string | undefined, send: () => Promise<string>) {
  if (sendingIn.get().includes(id)) return
  sendingIn.set([...sendingIn.get(), id])
  try {
    const target = await send()
    if (!id && location.pathname === '/') navigate(`/c/${target}`)
  } catch (error) {
    toastError(error)
    if (id) refreshConversation(id)
  } finally {
    sendingIn.set(sendingIn.get().filter((other) => other !== id))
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
async function upload(id: string, attachment: Attachment) {
  if ('path' in attachment) return attachment.path
  const { name, fileKey } = attachment
  const file = await readDraftFile(fileKey)
  if (!file) throw new ApiError({ code: 'not_found', reason: { kind: 'draft_file_lost', name } })

  const { path, size } = await uploadAttachment(id, await fitImage(file))
  const { attachments } = draftOf(id).get()
  changeDraft(id, {
    attachments: attachments.map((old) => (old === attachment ? { name, size, path } : old)),
  })
  return path
}

function ask(id: string, content: string, attachments: string[]) {
  return startReply(id, { content, attachments, ...chosenOptions() })
}
