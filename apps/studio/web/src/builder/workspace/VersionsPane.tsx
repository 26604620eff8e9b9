import { useMutation, useQuery } from '@tanstack/react-query'
import { ChevronRight, Undo2 } from 'lucide-react'
import { useState } from 'react'
import { changesQuery, restoreVersion, versionsQuery } from '@/api/projects'
import type { ChangedFile, Version } from '@/api/types'
import { Loaded } from '@/components/Loaded'
import { Badge } from '@/components/ui/badge'
import { BusyButton } from '@/components/ui/button'
import { cn } from '@/components/ui/cn'
import { toastError } from '@/i18n/describeError'
import { formatCompact, formatTime } from '@/i18n/format'
import { useText } from '@/i18n/language'
import { VerdictBadge } from './cards/parts'
import { useWorkspace } from './context'

const MAX_DIFF_LINES = 2000
const TINTS: Record<string, string> = {
  '+': 'bg-success/10',
  '-': 'bg-destructive/10',
  '@': 'bg-muted text-muted-foreground',
}

export function VersionsPane() {
  const { project } = useWorkspace()
  return (
    <Loaded query={useQuery(versionsQuery(project))} className="flex-1">
      {({ versions }) => (
        <ol className="relative min-h-0 flex-1 overflow-y-auto">
          {versions.map((version) => (
            <VersionRow key={version.number} version={version} />
          ))}
        </ol>
      )}
    </Loaded>
  )
}

function VersionRow({
  version: { number, origin, summary, model, tokens, verdict, createdAt },
}: {
  version: Version
}) {
  const { builder: t, locale } = useText()
  const { project, show } = useWorkspace()
  const [isOpen, setIsOpen] = useState(false)
  const restoring = useMutation({
    mutationFn: () => restoreVersion(project.id, number),
    onSuccess: () => show('preview'),
    onError: toastError,
  })
  const facts = [formatTime(createdAt, locale), model, tokens > 0 && t.tokens(formatCompact(tokens, locale))]
  return (
    <li className="border-b">
      <div className="flex flex-wrap items-center justify-end gap-x-3 gap-y-1 py-2.5 pr-3 pl-2">
        <button
          type="button"
          aria-expanded={isOpen}
          className="flex min-w-0 flex-1 basis-64 items-center gap-2 rounded-md text-left"
          onClick={() => setIsOpen(!isOpen)}
        >
          <ChevronRight className={cn('text-muted-foreground transition-transform', isOpen && 'rotate-90')} />
          <span className="w-9 shrink-0 font-semibold">{t.version(number)}</span>
          <span className="min-w-0">
            <span className="block truncate">{t.versions.origins[origin](summary)}</span>
            <span className="block truncate text-xs text-muted-foreground">
              {facts.filter(Boolean).join(' · ')}
            </span>
          </span>
        </button>
        <VerdictBadge verdict={verdict} />
        <span className="flex w-24 justify-end">
          {number === project.head ? (
            <Badge variant="default">{t.versions.current}</Badge>
          ) : (
            <BusyButton
              variant="outline"
              size="sm"
              aria-label={t.versions.restoreThis(number)}
              icon={<Undo2 />}
              isBusy={restoring.isPending}
              disabled={project.isBusy}
              onClick={() => restoring.mutate()}
            >
              {t.versions.restore}
            </BusyButton>
          )}
        </span>
      </div>
      {isOpen && <Changes id={project.id} number={number} />}
    </li>
  )
}

function Changes({ id, number }: { id: string; number: number }) {
  const t = useText().builder.versions
  return (
    <Loaded query={useQuery(changesQuery(id, number))}>
      {({ files }) => (
        <div className="flex flex-col gap-2 px-3 pb-3">
          {files.length === 0 && <p className="pl-5 text-muted-foreground">{t.noChanges}</p>}
          {files.map((file) => (
            <FileChange key={file.path} file={file} />
          ))}
        </div>
      )}
    </Loaded>
  )
}

function FileChange({ file: { path, isNew, isRemoved, diff } }: { file: ChangedFile }) {
  const t = useText().builder
  const lines = diff?.replace(/\n$/, '').split('\n') ?? []
  const count = (sign: string) => lines.filter((line) => line.startsWith(sign)).length
  return (
    <details open={!isNew && !isRemoved} className="overflow-hidden rounded-lg border text-xs">
      <summary className="px-3 py-2 font-mono wrap-anywhere -outline-offset-2">
        {path} <span className="text-success">+{count('+')}</span>{' '}
        <span className="text-destructive">−{count('-')}</span>{' '}
        {(isNew || isRemoved) && (
          <span className="font-sans">
            <Badge>{isNew ? t.versions.added : t.versions.removed}</Badge>
          </span>
        )}
      </summary>
      <pre className="border-t leading-5 wrap-anywhere whitespace-pre-wrap *:px-3">
        {diff === null && <p>{t.code.notText}</p>}
        {lines.slice(0, MAX_DIFF_LINES).map((line, index) => (
          <div key={index} className={TINTS[line.charAt(0)]}>
            {line}
          </div>
        ))}
        {lines.length > MAX_DIFF_LINES && <p>{t.versions.more(lines.length - MAX_DIFF_LINES)}</p>}
      </pre>
    </details>
  )
}
