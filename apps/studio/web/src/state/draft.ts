import { queryClient } from '@/api/queryClient'
import { USER_SESSION } from '@/api/request'
import type { Me } from '@/api/types'
import { withStorage } from './preference'
import { createStore, type Store, useStore } from './store'

const PREFIX = 'studio.draft.'

const drafts = new Map<string, Store<unknown>>()

/** What the user has typed or chosen and not yet sent. It survives a reload, and is kept as JSON. */
export function storedDraft<T>(name: string, empty: T): Store<T> {
  const user = queryClient.getQueryData<Me | null>(USER_SESSION)
  const key = `${PREFIX}${user?.id}.${name}`
  const known = drafts.get(key)
  if (known) return known as Store<T>

  const draft = createStore(read(key) ?? empty) as Store<T>
  draft.subscribe(() => write(key, draft.get(), empty))
  // Without this, a second window would write its older text over what was typed here.
  addEventListener('storage', (event) => {
    if (event.key === key) draft.set((read(key) ?? empty) as T)
  })
  drafts.set(key, draft as Store<unknown>)
  return draft
}

/** Like `useState`, for a stored draft. Setting it to `empty` removes it from the browser. */
export function useDraft<T>(name: string, empty: T) {
  const draft = storedDraft(name, empty)
  return [useStore(draft), draft.set] as const
}

/** Leaves nothing for the next person at this browser. */
export function forgetDrafts() {
  withStorage(() => {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(PREFIX)) localStorage.removeItem(key)
    }
  })
}

function read(key: string): unknown {
  return withStorage(() => JSON.parse(localStorage.getItem(key) ?? 'null'))
}

function write(key: string, value: unknown, empty: unknown) {
  const json = JSON.stringify(value)
  withStorage(() => {
    if (json === JSON.stringify(empty)) localStorage.removeItem(key)
    else localStorage.setItem(key, json)
  })
}
