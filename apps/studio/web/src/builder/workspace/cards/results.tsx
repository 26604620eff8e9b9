import { CircleAlert, Info } from 'lucide-react'
import type { Card } from '@/api/types'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { useText } from '@/i18n/language'
import { useWorkspace } from '../context'
import { useVersions } from '../versions'
import { Score, SourceLink, VerdictBadge, type BodyOf } from './parts'

const SCORES = ['quality', 'performance', 'accessibility', 'security'] as const

export function Review({ body: { scores, findings } }: { body: BodyOf<'review'> }) {
  const t = useText().builder
  return (
    <div className="divide-y rounded-xl border bg-card">
      <dl className="grid grid-cols-2 gap-x-5 gap-y-3 p-3">
        {SCORES.map((name) => (
          <Score key={name} name={t.scores[name]} score={scores[name]} />
        ))}
      </dl>
      {findings.map(({ file, line, isError, message, help }, index) => (
        <div key={index} className="flex gap-2 px-3 py-2">
          {isError ? (
            <CircleAlert className="mt-1 text-destructive" />
          ) : (
            <Info className="mt-1 text-warning" />
          )}
          <div className="flex min-w-0 flex-col wrap-anywhere">
            <SourceLink file={file} line={line} />
            <p>{message}</p>
            <p className="text-muted-foreground">{help}</p>
          </div>
        </div>
      ))}
    </div>
  )
}

export function Race({ card, body: { entries, kept } }: { card: Card; body: BodyOf<'race'> }) {
  const t = useText().builder
  const { project, show } = useWorkspace()
  const versions = useVersions(project)
  return (
    <>
      {card.status === 'waiting' && <p>{t.race.choose}</p>}
      <ul className="divide-y rounded-xl border bg-card">
        {entries.map(({ model, version, verdict }) => (
          <li key={version} className="flex items-center gap-2 px-3 py-2">
            <span className="text-xs text-muted-foreground">{t.version(version)}</span>
            <span className="mr-auto truncate font-medium">{model}</span>
            {version === kept && <Badge variant="default">{t.race.kept}</Badge>}
            <VerdictBadge verdict={versions.find(({ number }) => number === version)?.verdict ?? verdict} />
          </li>
        ))}
      </ul>
      {card.status === 'waiting' && (
        <Button size="sm" variant="outline" className="self-start" onClick={() => show('preview')}>
          {t.race.compare}
        </Button>
      )}
    </>
  )
}
