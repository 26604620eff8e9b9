import { Wrench } from 'lucide-react'
import type { Card, Tried } from '@/api/types'
import { EnglishDetails } from '@/components/EnglishDetails'
import { Button } from '@/components/ui/button'
import { useText } from '@/i18n/language'
import { useWorkspace } from '../context'
import { useVersions } from '../versions'
import { Mark, VerdictBadge, type BodyOf } from './parts'

export function Trial({ card, body }: { card: Card; body: BodyOf<'trial'> }) {
  const t = useText().builder
  const { project, show } = useWorkspace()
  const { checks, features, fixes, version } = body
  const stored = useVersions(project).find(({ number }) => number === version)
  const verdict = body.verdict && (stored?.verdict ?? body.verdict)
  const failed = features.filter(({ progress }) => progress === 'failed').map(({ name }) => name)
  const failing = stored?.failingFeatures ?? [...body.stillFailing, ...failed]
  const hasFailedCheck = checks.some(({ progress }) => progress === 'failed')
  // A failed acceptance step is told under its feature.
  const troubles = checks.filter(
    ({ name, detail }) => detail && !(name === 'acceptance' && isToldBy(features, detail)),
  )
  return (
    <div className="divide-y rounded-xl border bg-card *:px-3 *:py-2.5">
      {fixes.map(({ problem, summary }, index) => (
        <div key={index} className="flex gap-2">
          <Wrench className="mt-0.5 text-warning" />
          <div className="min-w-0">
            <p className="wrap-anywhere">{t.fix(index + 1, summary)}</p>
            <EnglishDetails>
              <p className="line-clamp-3 text-xs leading-5 wrap-anywhere text-muted-foreground">{problem}</p>
            </EnglishDetails>
          </div>
        </div>
      ))}
      {checks.length > 0 && (
        <div>
          <ul className="flex flex-wrap gap-x-3 gap-y-1 text-xs text-muted-foreground">
            {checks.map(({ name, progress }) => (
              <li key={name} className="flex items-center gap-1">
                <Mark progress={progress} card={card} />
                {t.checks[name] ?? name}
              </li>
            ))}
          </ul>
          {troubles.map((tried) => (
            <Why key={tried.name} tried={tried} />
          ))}
        </div>
      )}
      {features.length > 0 && (
        <ul className="flex flex-col gap-1">
          {features.map((tried) => (
            <li key={tried.name} className="flex gap-2">
              <Mark progress={tried.progress} card={card} />
              <div className="min-w-0 wrap-anywhere">
                {tried.name}
                {verdict && tried.progress === 'pending' && (
                  <span className="text-muted-foreground"> · {t.notTried}</span>
                )}
                <Why tried={tried} />
              </div>
            </li>
          ))}
        </ul>
      )}
      {verdict && (
        <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <VerdictBadge verdict={verdict} />
          <span className="min-w-0 wrap-anywhere">
            {failing.length > 0
              ? t.failingFeatures(failing, verdict === 'failed')
              : verdict === 'failed' && hasFailedCheck && t.stillFails}
          </span>
          {version !== null && (
            <Button
              variant="link"
              size="inline"
              className="ml-auto text-xs pointer-coarse:size-11"
              onClick={() => show('versions')}
            >
              {t.version(version)}
            </Button>
          )}
        </p>
      )}
    </div>
  )
}

function isToldBy(features: Tried[], detail: string) {
  const lines = detail.split('\n')
  return lines.every((line) => features.some((feature) => feature.detail && line.endsWith(feature.detail)))
}

function Why({ tried: { detail, progress } }: { tried: Tried }) {
  if (!detail) return null
  return (
    <EnglishDetails>
      <p
        className={`mt-1 text-xs leading-5 wrap-anywhere whitespace-pre-wrap ${progress === 'failed' ? 'text-destructive' : 'text-warning'}`}
      >
        {detail}
      </p>
    </EnglishDetails>
  )
}
