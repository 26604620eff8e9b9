import { toast } from 'sonner'
import { describeReason } from '@/i18n/describeError'
import { formatBytes } from '@/i18n/format'
import { useText } from '@/i18n/language'
import { useSite } from '@/shell/session'
import { changeDraft, draftOf } from './draft'

/** Adds files to the draft. They are uploaded when it is sent. */
export function useAttach(conversationId: string | undefined) {
  const t = useText()
  const { attachmentsAllowed, maxAttachments, maxUploadBytes } = useSite()

  return (files: File[]) => {
    if (!attachmentsAllowed) return void toast.error(describeReason({ kind: 'attachments_off' }, t))
    const { attachments, isSending } = draftOf(conversationId).get()
    if (isSending) return

    for (const file of files.filter(({ size }) => size > maxUploadBytes)) {
      toast.error(t.fileTooLarge(file.name, formatBytes(maxUploadBytes)))
    }
    const all = [...attachments, ...files.filter(({ size }) => size <= maxUploadBytes)]
    if (all.length > maxAttachments) toast.error(t.tooManyFiles(maxAttachments))
    changeDraft(conversationId, { attachments: all.slice(0, maxAttachments) })
  }
}
