import { clear, createStore, del, get, set } from 'idb-keyval'

/** Where the browser denies its database, a file lasts as long as the page. */
const inMemory = new Map<string, File>()
const database = createStore('studio.drafts', 'files')

/** Keeps a file that is not uploaded yet across a reload. A stored draft holds the key that this returns. */
export function keepDraftFile(file: File) {
  const key = crypto.getRandomValues(new Uint32Array(4)).join('-')
  inMemory.set(key, file)
  void withDatabase(() => set(key, file, database))
  return key
}

export async function readDraftFile(key: string) {
  return inMemory.get(key) ?? withDatabase(() => get<File>(key, database))
}

export function forgetDraftFile(key: string) {
  inMemory.delete(key)
  void withDatabase(() => del(key, database))
}

export function forgetDraftFiles() {
  inMemory.clear()
  return withDatabase(() => clear(database))
}

async function withDatabase<T>(action: () => Promise<T>) {
  try {
    return await action()
  } catch {
    return undefined
  }
}
