import { useMutation } from '@tanstack/react-query'
import { Ban, Bug, ScanSearch, SquareTerminal } from 'lucide-react'
import { useState } from 'react'
import { instruct, startWork } from '@/api/projects'
import { Button, IconButton } from '@/components/ui/button'
import { cn } from '@/components/ui/cn'
import { toastError } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { chosenModel, instructionOf } from '../../choices'
import { useWorkspace } from '../context'
import type { ConsoleLine } from './useBridge'

const TINTS: Record<string, string> = {
  error: 'bg-destructive/6 text-destructive',
  warn: 'bg-warning/6 text-warning',
}

export function ConsoleBar({ lines, onClear }: { lines: ConsoleLine[]; onClear: () => void }) {
  const t = useText().builder.console
  const { project, show } = useWorkspace()
  const [isOpen, setIsOpen] = useState(false)
  const errors = [...new Set(lines.filter(({ level }) => level === 'error').map(({ text }) => text))]
  const { mutate, isPending } = useMutation({
    mutationFn: (work: 'fix' | 'review') =>
      work === 'fix'
        ? instruct(project.id, { ...instructionOf(t.fixMessage), errors })
        : startWork(project.id, work, chosenModel()),
    onSuccess: () => show('chat'),
    onError: toastError,
  })
  const isBusy = isPending || project.isBusy

  return (
    <div className="shrink-0 border-t">
      <div className="flex min-h-10 flex-wrap items-center gap-1 px-1.5">
        <Button variant="ghost" size="sm" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          <SquareTerminal />
          {t.title}
          {errors.length > 0 && (
            <span className="rounded-full bg-destructive/12 px-1.5 text-xs text-destructive">
              {t.errors(errors.length)}
            </span>
          )}
        </Button>
        {isOpen && (
          <IconButton label={t.clear} onClick={onClear}>
            <Ban />
          </IconButton>
        )}
        <Button
          actsOnce
          variant="ghost"
          size="sm"
          className="ml-auto"
          disabled={isBusy}
          onClick={() => mutate('fix')}
        >
          <Bug />
          {t.fix}
        </Button>
        <Button actsOnce variant="ghost" size="sm" disabled={isBusy} onClick={() => mutate('review')}>
          <ScanSearch />
          {t.review}
        </Button>
      </div>
      {isOpen && (
        <div
          role="log"
          aria-label={t.title}
          tabIndex={0}
          className="flex h-44 flex-col-reverse overflow-y-auto border-t font-mono text-xs -outline-offset-2"
        >
          <div className="flex-1">
            {lines.length === 0 && <p className="px-3 py-2 font-sans text-muted-foreground">{t.empty}</p>}
            {lines.map(({ level, text }, index) => (
              <p
                key={index}
                className={cn('border-b px-3 py-1.5 wrap-anywhere whitespace-pre-wrap', TINTS[level])}
              >
                {text}
              </p>
            ))}
          </div>
        </div>
      )}
    </div>
  )
}
