import { createStore, type Store } from './store'

/** A choice that this browser remembers. Where storage is blocked, it lasts as long as the page. */
export function createPreference<T extends string>(
  name: string,
  fallback: T,
  choices?: readonly T[],
): Store<T> {
  const key = `studio.${name}`
  const saved = withStorage((storage) => storage.getItem(key) as T | null)
  const store = createStore(saved && (!choices || choices.includes(saved)) ? saved : fallback)
  store.subscribe(() => withStorage((storage) => storage.setItem(key, store.get())))
  return store
}

function withStorage<T>(action: (storage: Storage) => T) {
  try {
    return action(localStorage)
  } catch {
    return null
  }
}
