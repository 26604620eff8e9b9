import { storedDraft } from '@/state/draft'

/** `hash` is that of the file when the edit began. A new file has none. */
export type Edit = { content: string; hash?: string }

/** What has not been saved in a project, by path. It survives a reload. */
export const editsOf = (project: string) => storedDraft<Record<string, Edit>>(`project.${project}.edits`, {})

export function setEdit(project: string, path: string, edit: Edit | undefined) {
  const edits = editsOf(project)
  const { [path]: _old, ...others } = edits.get()
  edits.set(edit ? { ...others, [path]: edit } : others)
}
