import { useQuery } from '@tanstack/react-query'
import { useEffect, useState, useSyncExternalStore } from 'react'
import { awaitChange, projectQuery, revivePreview } from '@/api/projects'

const RETRY_MS = 2000

function onVisibility(listener: () => void) {
  document.addEventListener('visibilitychange', listener)
  return () => document.removeEventListener('visibilitychange', listener)
}

/** The project, kept current. `lostTouch` is why it can't be, if so. */
export function useProject(id: string) {
  const query = useQuery(projectQuery(id))
  const [lostTouch, setLostTouch] = useState<unknown>()
  // A browser has six connections to a host, so hidden tabs must not hold any.
  const isVisible = useSyncExternalStore(onVisibility, () => !document.hidden)
  const isFollowed = isVisible && query.isSuccess

  useEffect(() => {
    if (!isFollowed) return
    const leaving = new AbortController()
    void (async () => {
      let wasLost = false
      while (!leaving.signal.aborted) {
        const error: unknown = await awaitChange(id, leaving.signal, wasLost).catch((cause) => cause)
        if (leaving.signal.aborted) return
        setLostTouch(error)
        if (wasLost && !error) void revivePreview(id)
        wasLost = Boolean(error)
        if (error) await new Promise((resolve) => setTimeout(resolve, RETRY_MS))
      }
    })()
    return () => leaving.abort()
  }, [id, isFollowed])

  return { query, lostTouch }
}
