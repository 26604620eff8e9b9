import { Upload } from 'lucide-react'
import { useState, type DragEvent, type ReactNode } from 'react'
import { useText } from '@/i18n/language'
import { useSite } from '@/shell/session'
import { useAttach } from './useAttach'

export function DropZone({ conversationId, children }: { conversationId?: string; children: ReactNode }) {
  const t = useText()
  const { attachmentsAllowed } = useSite()
  const attach = useAttach(conversationId)
  // Entering a child fires before leaving its parent, so count rather than toggle.
  const [depth, setDepth] = useState(0)

  const forFiles = (handle?: (event: DragEvent) => void) => (event: DragEvent) => {
    if (!event.dataTransfer.types.includes('Files')) return
    event.preventDefault()
    handle?.(event)
  }

  return (
    <div
      className="relative flex min-w-0 flex-1 flex-col"
      onDragEnter={forFiles(() => setDepth((old) => old + 1))}
      onDragLeave={forFiles(() => setDepth((old) => Math.max(old - 1, 0)))}
      onDragOver={forFiles()}
      onDrop={forFiles((event) => {
        setDepth(0)
        attach([...event.dataTransfer.files])
      })}
    >
      {children}
      {depth > 0 && attachmentsAllowed && (
        <div className="pointer-events-none absolute inset-3 z-20 flex flex-col items-center justify-center gap-3 rounded-2xl border-2 border-dashed border-primary bg-background/95 font-medium text-primary">
          <Upload className="size-7" />
          {t.chat.dropHere}
        </div>
      )}
    </div>
  )
}
