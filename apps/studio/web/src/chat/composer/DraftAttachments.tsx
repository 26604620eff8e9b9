import { X } from 'lucide-react'
import { IconButton } from '@/components/ui/button'
import { useText } from '@/i18n/language'
import { FileIcon, FileName } from '../workspace/FileChip'
import type { Attachment } from './draft'

type Props = { attachments: Attachment[]; isLocked: boolean; onChange: (attachments: Attachment[]) => void }

export function DraftAttachments({ attachments, isLocked, onChange }: Props) {
  const t = useText().chat
  if (attachments.length === 0) return null

  return (
    <ul aria-label={t.attachments} className="flex max-h-36 flex-wrap gap-2 overflow-y-auto px-3 pt-3">
      {attachments.map(({ name, size }, index) => (
        <li key={index} className="flex max-w-64 items-center gap-2.5 rounded-xl border p-1.5">
          <FileIcon path={name} />
          <FileName path={name} size={size} />
          <IconButton
            label={t.removeAttachment(name)}
            disabled={isLocked}
            onClick={() => onChange(attachments.toSpliced(index, 1))}
          >
            <X />
          </IconButton>
        </li>
      ))}
    </ul>
  )
}
