import { toast } from 'sonner'
import { describeReason } from '@/i18n/describeError'
import { formatBytes } from '@/i18n/format'
import { useText } from '@/i18n/language'
import { useSite } from '@/shell/session'
import { keepDraftFile } from '@/state/draftFiles'
import { changeDraft, draftOf, sendingIn } from './draft'

/** Adds files to the draft. They are uploaded when it is sent. */
export function useAttach(conversationId: string | undefined) {
  const t = useText()
  const { attachmentsAllowed, maxAttachments, maxUploadBytes } = useSite()

  return (files: File[]) => {
    if (!attachmentsAllowed) return void toast.error(describeReason({ kind: 'attachments_off' }, t))
    if (sendingIn.get().includes(conversationId)) return
    const { attachments } = draftOf(conversationId).get()

    for (const file of files.filter(({ size }) => size > maxUploadBytes)) {
      toast.error(t.fileTooLarge(file.name, formatBytes(maxUploadBytes)))
    }
    const fitting = files.filter(({ size }) => size <= maxUploadBytes)
    const room = Math.max(maxAttachments - attachments.length, 0)
    if (fitting.length > room) toast.error(t.tooManyFiles(maxAttachments))
    const added = fitting
      .slice(0, room)
      .map((file) => ({ name: file.name, size: file.size, fileKey: keepDraftFile(file) }))
    changeDraft(conversationId, { attachments: [...attachments, ...added] })
  }
}
