import { createStore } from '@/state/store'

/** `hash` is that of the file when the edit began. A new file has none. */
export type Edit = { content: string; hash?: string }

/** What has not been saved, by project and path. It outlives the editor, though not the page. */
export const edits = createStore<Record<string, Record<string, Edit>>>({})

export function setEdit(project: string, path: string, edit: Edit | undefined) {
  const { [path]: _old, ...others } = edits.get()[project] ?? {}
  edits.set({ ...edits.get(), [project]: edit ? { ...others, [path]: edit } : others })
}

addEventListener('beforeunload', (event) => {
  if (Object.values(edits.get()).some((files) => Object.keys(files).length > 0)) event.preventDefault()
})
