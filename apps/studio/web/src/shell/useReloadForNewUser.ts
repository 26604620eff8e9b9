import { useEffect } from 'react'
import { createStore, useStore } from '@/state/store'

const firstUser = createStore<string | undefined>(undefined)

/** A page's drafts, streams and messages are those of its first user, and another tab may sign in as a second. */
export function useReloadForNewUser(id: string | undefined) {
  const first = useStore(firstUser)
  const isSomeoneElse = Boolean(id && first && id !== first)

  useEffect(() => {
    if (isSomeoneElse) location.assign('/')
    else if (id) firstUser.set(id)
  }, [id, isSomeoneElse])

  return isSomeoneElse
}
