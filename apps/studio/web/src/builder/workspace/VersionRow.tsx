import { ChevronRight, Undo2 } from 'lucide-react'
import { useId, useState, type ReactNode } from 'react'
import type { Project, Version } from '@/api/types'
import { Badge } from '@/components/ui/badge'
import { BusyButton } from '@/components/ui/button'
import { cn } from '@/components/ui/cn'
import { formatCompact, formatTime } from '@/i18n/format'
import { useText } from '@/i18n/language'
import { isHeld, useRestore, waitingRace } from './versions'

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
  const { number, origin, summary, model, tokens, verdict, failingFeatures, createdAt } = version
  const [isOpen, setIsOpen] = useState(false)
  const restoring = useRestore(project, onRestored)
  const notesId = useId()
  const isInUse = number === project.head
  const isRaceWaiting = waitingRace(project) !== undefined
  const isHeldBack = isHeld(project, version)
  const notes = [
    failingFeatures.length > 0 && t.failingFeatures(failingFeatures, verdict === 'failed'),
    isHeldBack && t.versions.held(number, project.head, verdict === 'failed'),
    isRaceWaiting && !isInUse && t.versions.raceWaits,
  ].filter(Boolean)
  const facts = [formatTime(createdAt, locale), model, tokens > 0 && t.tokens(formatCompact(tokens, locale))]
  return (
    <li className="border-b">
      <div className="flex gap-x-3 gap-y-1.5 py-2.5 pr-3 pl-2 max-sm:flex-col sm:items-center">
        <button
          type="button"
          aria-expanded={isOpen}
          className="flex min-w-0 flex-1 items-center gap-2 rounded-md text-left pointer-coarse:min-h-11"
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
        <div className="flex flex-wrap items-center gap-2 max-sm:pl-17">
          {badge}
          <span className="flex justify-end sm:min-w-25">
            {isInUse ? (
              <Badge variant="default">{t.versions.current}</Badge>
            ) : (
              <BusyButton
                actsOnce
                variant="outline"
                size="sm"
                aria-label={isHeldBack ? t.versions.useThisAnyway(number) : t.versions.restoreThis(number)}
                aria-describedby={notes.length > 0 ? notesId : undefined}
                icon={!isHeldBack && <Undo2 />}
                isBusy={restoring.isPending}
                disabled={project.isBusy || isRaceWaiting}
                onClick={() => restoring.mutate(number)}
              >
                {isHeldBack ? t.versions.useAnyway : t.versions.restore}
              </BusyButton>
            )}
          </span>
        </div>
      </div>
      {notes.length > 0 && (
        <p id={notesId} className="-mt-1 pr-3 pb-2.5 pl-19 text-xs wrap-anywhere text-muted-foreground">
          {notes.join(' ')}
        </p>
      )}
      {isOpen && children}
    </li>
  )
}
