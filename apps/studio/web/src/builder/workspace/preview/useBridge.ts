import { useEffect, useEffectEvent, useRef, useState } from 'react'
import type { Target } from '@/api/types'

const MAX_LINES = 200
const MAX_TEXT = 4000

export type ConsoleLine = { level: string; text: string }

/** Talks to `preview/bridge.js` in the frame. The app can forge all of it, so it is taken only as text. */
export function useBridge(url: string | undefined, onPick: (target: Target) => void) {
  const frameRef = useRef<HTMLIFrameElement>(null)
  const [lines, setLines] = useState<ConsoleLine[]>([])
  const [isPicking, setIsPicking] = useState(false)
  const origin = url && new URL(url).origin

  const hear = useEffectEvent(({ source, origin: sender, data }: MessageEvent) => {
    if (source !== frameRef.current?.contentWindow || sender !== origin) return
    const text = (value: unknown) => String(value).slice(0, MAX_TEXT)
    if (data?.studio === 'console') {
      setLines((old) => [...old.slice(1 - MAX_LINES), { level: text(data.level), text: text(data.text) }])
      return
    }
    if (data?.studio === 'loaded') setLines([])
    if (data?.studio === 'picked' && isPicking)
      onPick({ file: text(data.file), line: data.line >>> 0, label: text(data.label) })
    if (data?.studio) setIsPicking(false)
  })

  useEffect(() => {
    addEventListener('message', hear)
    return () => removeEventListener('message', hear)
  }, [])

  useEffect(() => {
    // Until it has loaded, the frame's origin is not the app's. Nothing here is secret.
    frameRef.current?.contentWindow?.postMessage({ studio: 'pick', isOn: isPicking }, '*')
  }, [isPicking])

  return { frameRef, lines, setLines, isPicking, setIsPicking }
}
