import { createStore, type Store } from './store'

/** A choice that this browser remembers. Where storage is blocked, it lasts as long as the page. */
export function createPreference<T extends string>(
  name: string,
  fallback: T,
  choices?: readonly T[],
): Store<T> {
  const key = `studio.${name}`
  const saved = withStorage(() => localStorage.getItem(key) as T | null)
  const store = createStore(saved && (!choices || choices.includes(saved)) ? saved : fallback)
  store.subscribe(() => withStorage(() => localStorage.setItem(key, store.get())))
  return store
}

export function withStorage<T>(action: () => T) {
  try {
    return action()
  } catch {
    return null
  }
}
