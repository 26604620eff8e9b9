import { toast } from 'sonner'
import { fitImage } from '@/chat/composer/fitImage'
import { describeReason, toastError } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { isPicture } from '@/markdown/target'
import { useSite } from '@/shell/session'
import type { Store } from '@/state/store'
import { readPicture, type Picture } from './draft'

/** The server's limit for one message. */
const MAX_PICTURES = 4

/** Adds files to the draft, and says why if one can't be added. */
export function useAttachPictures(draft: Store<Picture[]>) {
  const t = useText()
  const { attachmentsAllowed } = useSite()

  async function attach(files: File[]) {
    if (!attachmentsAllowed) {
      toast.error(describeReason({ kind: 'attachments_off' }, t))
      return
    }
    for (const file of files) {
      if (!isPicture(file.name)) {
        toast.error(describeReason({ kind: 'not_an_image', name: file.name }, t))
        continue
      }
      const picture = await readPicture(await fitImage(file))
      if (draft.get().length >= MAX_PICTURES) {
        toast.error(t.tooManyFiles(MAX_PICTURES))
        return
      }
      draft.set([...draft.get(), picture])
    }
  }

  return (files: File[]) => void attach(files).catch(toastError)
}
