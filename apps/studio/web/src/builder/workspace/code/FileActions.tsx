import { Pencil, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { deleteSource, moveSource } from '@/api/projects'
import { ConfirmDialog, FormDialog } from '@/components/FormDialog'
import { IconButton } from '@/components/ui/button'
import { Field } from '@/components/ui/field'
import { Input } from '@/components/ui/input'
import { useText } from '@/i18n/language'
import { useWorkspace } from '../context'
import { editsOf, setEdit } from './edits'

/** Renames or deletes the open file. Each makes a new version. */
export function FileActions({ path }: { path: string }) {
  const t = useText()
  const words = t.builder.code
  const { project, openSource } = useWorkspace()
  const { id, isBusy } = project
  const [dialog, setDialog] = useState<'rename' | 'delete'>()
  const close = () => setDialog(undefined)

  async function rename(to: string) {
    if (to === path) return
    await moveSource(id, { from: path, to })
    // What is not yet saved moves with the file.
    setEdit(id, to, editsOf(id).get()[path])
    setEdit(id, path, undefined)
    openSource({ file: to })
  }

  async function remove() {
    await deleteSource(id, path)
    setEdit(id, path, undefined)
  }

  return (
    <>
      <IconButton label={words.rename(path)} disabled={isBusy} onClick={() => setDialog('rename')}>
        <Pencil />
      </IconButton>
      <IconButton label={words.delete(path)} disabled={isBusy} onClick={() => setDialog('delete')}>
        <Trash2 />
      </IconButton>
      {dialog === 'rename' && (
        <FormDialog
          title={words.rename(path)}
          description={words.renameHint}
          action={(field) => rename(field('path').trim())}
          onClose={close}
        >
          <Field label={words.path}>
            <Input name="path" defaultValue={path} autoComplete="off" required />
          </Field>
        </FormDialog>
      )}
      {dialog === 'delete' && (
        <ConfirmDialog
          title={words.delete(path)}
          description={words.deleteHint}
          submitLabel={t.delete}
          action={remove}
          onClose={close}
        />
      )}
    </>
  )
}
