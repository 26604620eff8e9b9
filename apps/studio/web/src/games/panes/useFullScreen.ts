import { useEffect, useState, type RefObject } from 'react'

type Orientation = 'landscape' | 'portrait'
type Lockable = { lock?: (orientation: Orientation) => Promise<void> }

/**
 * The caller spreads the element over the page while `isFull`, since an iPhone has no full screen for it.
 * A browser that can also hides its own bars, and turns the screen.
 */
export function useFullScreen(element: RefObject<HTMLElement | null>, orientation: Orientation) {
  const [isFull, setIsFull] = useState(false)

  useEffect(() => {
    const followBrowser = () => setIsFull(document.fullscreenElement === element.current)
    document.addEventListener('fullscreenchange', followBrowser)
    return () => document.removeEventListener('fullscreenchange', followBrowser)
  }, [element])

  async function enter() {
    setIsFull(true)
    try {
      await element.current?.requestFullscreen()
      await (screen.orientation as Lockable).lock?.(orientation)
    } catch {
      // The element covers the page all the same.
    }
  }

  function leave() {
    setIsFull(false)
    if (document.fullscreenElement) void document.exitFullscreen()
  }

  return { isFull, toggle: isFull ? leave : enter }
}
