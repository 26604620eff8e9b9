import { useMemo, useSyncExternalStore } from 'react'

export function useMediaQuery(query: string) {
  const [subscribe, matches] = useMemo(() => {
    const media = matchMedia(query)
    const listen = (listener: () => void) => {
      media.addEventListener('change', listener)
      return () => media.removeEventListener('change', listener)
    }
    return [listen, () => media.matches] as const
  }, [query])

  return useSyncExternalStore(subscribe, matches)
}
