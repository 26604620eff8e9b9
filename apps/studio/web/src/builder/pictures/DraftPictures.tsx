import { X } from 'lucide-react'
import { IconButton } from '@/components/ui/button'
import { useText } from '@/i18n/language'
import type { Picture } from './draft'

type Props = { pictures: Picture[]; isLocked: boolean; onChange: (pictures: Picture[]) => void }

export function DraftPictures({ pictures, isLocked, onChange }: Props) {
  const t = useText().builder.pictures
  if (pictures.length === 0) return null
  return (
    <ul aria-label={t.label} className="flex flex-wrap gap-2 px-3 pt-3">
      {pictures.map(({ name, url }, index) => (
        <li key={index} className="flex items-center gap-1 rounded-xl border p-1.5">
          <img src={url} alt={name} title={name} className="size-12 overflow-hidden rounded-lg object-cover" />
          <IconButton
            label={t.remove(name)}
            disabled={isLocked}
            onClick={() => onChange(pictures.toSpliced(index, 1))}
          >
            <X />
          </IconButton>
        </li>
      ))}
    </ul>
  )
}
