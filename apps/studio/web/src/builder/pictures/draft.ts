import { uploadPicture } from '@/api/projects'
import { storedDraft } from '@/state/draft'
import { createStore, useStore, type Store } from '@/state/store'

/** A picture that is attached and not yet sent. `url` is a data URL, so that it can be stored as text. */
export type Picture = { name: string; url: string }

/** A browser stores about five million characters for a site, and what the user types must always fit. */
const MAX_STORED_CHARS = 1_500_000

const drafts = new WeakMap<Store<Picture[]>, Store<Picture[]>>()

/** The pictures of the next message. They survive a reload, unless they are too large to store. */
export function usePictureDraft(name: string) {
  const draft = draftOver(storedDraft<Picture[]>(`${name}.pictures`, []))
  return [useStore(draft), draft] as const
}

function draftOver(stored: Store<Picture[]>) {
  const known = drafts.get(stored)
  if (known) return known

  const draft = createStore(stored.get())
  draft.subscribe(() => {
    const size = draft.get().reduce((sum, { url }) => sum + url.length, 0)
    stored.set(size <= MAX_STORED_CHARS ? draft.get() : [])
  })
  drafts.set(stored, draft)
  return draft
}

export function readPicture(file: File) {
  return new Promise<Picture>((resolve, reject) => {
    const reader = new FileReader()
    reader.addEventListener('load', () => resolve({ name: file.name, url: String(reader.result) }))
    reader.addEventListener('error', () => reject(reader.error))
    reader.readAsDataURL(file)
  })
}

/** Returns the hashes by which a message names them. */
export async function uploadPictures(projectId: string, pictures: Picture[]) {
  const hashes: string[] = []
  for (const { name, url } of pictures) {
    const bytes = Uint8Array.from(atob(url.slice(url.indexOf(',') + 1)), (byte) => byte.charCodeAt(0))
    const { hash } = await uploadPicture(projectId, name, new Blob([bytes]))
    hashes.push(hash)
  }
  return hashes
}
