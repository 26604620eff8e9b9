import { useQuery } from '@tanstack/react-query'
import { FilePlus } from 'lucide-react'
import { useState } from 'react'
import { saveSource, sourcesQuery } from '@/api/projects'
import { FormDialog } from '@/components/FormDialog'
import { Loaded } from '@/components/Loaded'
import { IconButton } from '@/components/ui/button'
import { Field } from '@/components/ui/field'
import { Input } from '@/components/ui/input'
import { useText } from '@/i18n/language'
import { useStore } from '@/state/store'
import { useWorkspace, type Place } from '../context'
import { editsOf } from './edits'
import { FileTree } from './FileTree'
import { OpenFile } from './OpenFile'

export function CodePane({ place }: { place?: Place }) {
  const t = useText().builder.code
  const { project, openSource } = useWorkspace()
  const query = useQuery(sourcesQuery(project))
  const unsaved = Object.keys(useStore(editsOf(project.id)))
  const [isAdding, setIsAdding] = useState(false)

  async function add(path: string) {
    if (!query.data?.files.some((file) => file.path === path))
      await saveSource(project.id, { path, content: '' })
    openSource({ file: path })
  }

  return (
    <Loaded query={query} className="flex-1">
      {({ files }) => {
        const paths = [...new Set([...files.map(({ path }) => path), ...unsaved])]
        const current =
          paths.find((path) => path === place?.file) ??
          paths.find((path) => path.startsWith('src/App.')) ??
          paths[0] ??
          ''
        return (
          <div className="flex min-h-0 flex-1 max-sm:flex-col">
            <nav
              aria-label={t.tree}
              className="shrink-0 overflow-y-auto p-1.5 pt-1 max-sm:max-h-40 max-sm:border-b sm:w-56 sm:border-r"
            >
              <p className="flex items-center justify-between pl-1.5 text-xs font-medium text-muted-foreground">
                {t.tree}
                <IconButton label={t.add} disabled={project.isBusy} onClick={() => setIsAdding(true)}>
                  <FilePlus />
                </IconButton>
              </p>
              <FileTree
                paths={paths}
                current={current}
                unsaved={unsaved}
                onOpen={(file) => openSource({ file })}
              />
            </nav>
            <OpenFile
              key={current}
              path={current}
              file={files.find(({ path }) => path === current)}
              place={place}
            />
            {isAdding && (
              <FormDialog
                title={t.add}
                action={(field) => add(field('path').trim())}
                onClose={() => setIsAdding(false)}
              >
                <Field label={t.path}>
                  <Input name="path" defaultValue="src/" autoComplete="off" required />
                </Field>
              </FormDialog>
            )}
          </div>
        )
      }}
    </Loaded>
  )
}
