import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query'
import { CircleAlert, FileQuestion, ShieldCheck } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import { hasCode } from '@/api/ApiError'
import { checkSource, saveSource, sourceQuery, sourcesQuery } from '@/api/projects'
import { queryClient } from '@/api/queryClient'
import type { Finding, SourceFile } from '@/api/types'
import { ErrorAlert } from '@/components/ErrorAlert'
import { Loaded } from '@/components/Loaded'
import { BusyButton, Button } from '@/components/ui/button'
import { Empty } from '@/components/ui/empty'
import { useText } from '@/i18n/language'
import { useStore } from '@/state/store'
import { SourceLink } from '../cards/parts'
import { useWorkspace, type Place } from '../context'
import { editsOf, setEdit } from './edits'
import { Editor } from './Editor'
import { FileActions } from './FileActions'

/** With no `file`, a later version has removed it, and only the unsaved edit is left. */
export function OpenFile({ path, file, place }: { path: string; file?: SourceFile; place?: Place }) {
  const t = useText()
  const { project } = useWorkspace()
  const { id, isBusy } = project
  const edit = useStore(editsOf(id))[path]
  const stored = useQuery({
    ...sourceQuery(id, file ?? { path, hash: '' }),
    enabled: !!file && file.lines !== null,
    placeholderData: keepPreviousData,
  })
  const checking = useMutation({ mutationFn: (content: string) => checkSource(id, { path, content }) })
  const [findings, setFindings] = useState<Finding[]>()
  // A second Ctrl+S can come before the render that shows the first as pending.
  const isSaving = useRef(false)
  const saving = useMutation({
    async mutationFn({ content, expectedHash }: { content: string; expectedHash?: string }) {
      const version = await saveSource(id, { path, content, expectedHash })
      const { files } = await queryClient.fetchQuery(sourcesQuery({ ...project, head: version.number }))
      const saved = files.find((other) => other.path === path)
      // It stays an edit until the new version is the one shown, and so does whatever was typed meanwhile.
      setEdit(id, path, { content: editsOf(id).get()[path]?.content ?? content, hash: saved?.hash })
    },
    onSettled() {
      isSaving.current = false
    },
  })
  const isSaved = !edit || (edit.content === stored.data && !stored.isPlaceholderData)
  useEffect(() => {
    if (edit && isSaved) setEdit(id, path, undefined)
  }, [edit, isSaved, id, path])

  const hasConflict = hasCode(saving.error, 'file_changed')

  function save({ mayOverwrite }: { mayOverwrite: boolean }) {
    if (!edit || isBusy || isSaving.current) return
    isSaving.current = true
    saving.mutate({ content: edit.content, expectedHash: mayOverwrite ? undefined : edit.hash })
  }

  async function check(content: string) {
    const found = await checking.mutateAsync(content).catch(() => undefined)
    setFindings(found?.findings)
    return found?.findings ?? []
  }

  function discard() {
    setEdit(id, path, undefined)
    saving.reset()
  }

  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col">
      <div className="flex min-h-10 shrink-0 items-center gap-1.5 border-b pr-1 pl-3">
        <span className="mr-auto truncate font-mono text-xs">{path}</span>
        {!isSaved && isBusy && (
          <span className="truncate text-xs text-muted-foreground">{t.builder.code.waitToSave}</span>
        )}
        {file && <FileActions path={path} />}
        {!isSaved && (
          <Button variant="ghost" size="sm" onClick={discard}>
            {t.builder.code.discard}
          </Button>
        )}
        <BusyButton
          actsOnce
          size="sm"
          variant={isSaved ? 'ghost' : 'default'}
          isBusy={saving.isPending}
          disabled={isSaved || isBusy}
          onClick={() => save({ mayOverwrite: hasConflict })}
        >
          {isSaved ? t.saved : hasConflict ? t.builder.code.overwrite : t.save}
        </BusyButton>
      </div>
      <ErrorAlert error={saving.error} className="m-2" />
      {file?.lines === null ? (
        <Empty icon={FileQuestion} title={t.builder.code.notText} />
      ) : (
        <Loaded query={{ ...stored, data: edit?.content ?? stored.data }} className="flex-1">
          {(text) => (
            <Editor
              path={path}
              text={text}
              place={place}
              check={check}
              onSave={() => save({ mayOverwrite: false })}
              onChange={(content) => setEdit(id, path, { content, hash: edit?.hash ?? file?.hash })}
            />
          )}
        </Loaded>
      )}
      <ErrorAlert error={checking.error} className="m-2" />
      {findings && (
        <ul
          aria-label={t.builder.code.findings}
          className="max-h-32 shrink-0 overflow-y-auto border-t px-3 py-2 text-xs"
        >
          {findings.length === 0 && (
            <li className="flex items-center gap-2 leading-6 text-muted-foreground">
              <ShieldCheck className="text-success" />
              {t.builder.code.noFindings}
            </li>
          )}
          {findings.map(({ file: where, line, isError, message, help }, index) => (
            <li key={index} className="flex flex-wrap items-center gap-x-2">
              <CircleAlert className={isError ? 'text-destructive' : 'text-warning'} />
              <SourceLink file={where} line={line} />
              {message} <span className="text-muted-foreground">{help}</span>
            </li>
          ))}
        </ul>
      )}
    </div>
  )
}
