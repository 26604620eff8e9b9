import { ImagePlus } from 'lucide-react'
import { useEffect, useEffectEvent, useState } from 'react'
import { useText } from '@/i18n/language'

const EVENTS = ['dragenter', 'dragleave', 'dragover', 'drop'] as const

/** Takes files that are dropped anywhere on the page, since a near miss would make the browser leave it. */
export function PictureDrop({ onFiles }: { onFiles: (files: File[]) => void }) {
  const t = useText().builder.pictures
  // Entering a child fires before leaving its parent, so this counts and doesn't toggle.
  const [depth, setDepth] = useState(0)

  const follow = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return
    // The code editor takes a file that is dropped on it.
    const isTaken = event.defaultPrevented
    event.preventDefault()
    if (event.type === 'dragenter') setDepth((old) => old + 1)
    if (event.type === 'dragleave') setDepth((old) => Math.max(old - 1, 0))
    if (event.type === 'drop') {
      setDepth(0)
      if (!isTaken) onFiles([...event.dataTransfer.files])
    }
  })
  useEffect(() => {
    for (const name of EVENTS) addEventListener(name, follow)
    return () => {
      for (const name of EVENTS) removeEventListener(name, follow)
    }
  }, [])

  if (depth === 0) return null
  return (
    <p className="pointer-events-none absolute inset-0 z-10 flex items-center justify-center gap-2 rounded-2xl border-2 border-dashed border-primary bg-background/95 font-medium text-primary">
      <ImagePlus />
      {t.drop}
    </p>
  )
}
