import { useMutation } from '@tanstack/react-query'
import { ChevronRight, Undo2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { restoreVersion } from '@/api/projects'
import type { Project, Version } from '@/api/types'
import { Badge } from '@/components/ui/badge'
import { BusyButton } from '@/components/ui/button'
import { cn } from '@/components/ui/cn'
import { toastError } from '@/i18n/describeError'
import { formatCompact, formatTime } from '@/i18n/format'
import { useText } from '@/i18n/language'

type Props = {
  project: Project
  version: Version
  badge: ReactNode
  onRestored: () => void
  /** Shown once it is unfolded. */
  children: ReactNode
}

export function VersionRow({ project, version, badge, onRestored, children }: Props) {
  const { builder: t, locale } = useText()
  const { number, origin, summary, model, tokens, createdAt } = version
  const [isOpen, setIsOpen] = useState(false)
  const restoring = useMutation({
    mutationFn: () => restoreVersion(project.id, number),
    onSuccess: onRestored,
    onError: toastError,
  })
  const facts = [formatTime(createdAt, locale), model, tokens > 0 && t.tokens(formatCompact(tokens, locale))]
  return (
    <li className="border-b">
      <div className="flex gap-x-3 gap-y-1.5 py-2.5 pr-3 pl-2 max-sm:flex-col sm:items-center">
        <button
          type="button"
          aria-expanded={isOpen}
          className="flex min-w-0 flex-1 items-center gap-2 rounded-md text-left"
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
        <div className="flex items-center gap-2 max-sm:pl-17">
          {badge}
          <span className="flex justify-end sm:w-25">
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
      </div>
      {isOpen && children}
    </li>
  )
}
