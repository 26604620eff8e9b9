import { Gamepad2, Info } from 'lucide-react'
import { ApiError } from '@/api/ApiError'
import { VerdictBadge } from '@/builder/workspace/cards/parts'
import { ErrorAlert } from '@/components/ErrorAlert'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { useText } from '@/i18n/language'
import { useMe } from '@/shell/session'
import { useGame } from '../context'
import { Remark } from '../Remark'
import { ResumeButton } from '../ResumeButton'
import { Evaluation, Playtest } from '../verdicts'
import type { Work } from '../works'
import { Stages } from './Stages'

export function WorkCard({ work, isLast }: { work: Work; isLast: boolean }) {
  const { games: t, builder } = useText()
  const { models } = useMe()
  const { project, works, show } = useGame()
  const { card, stage, evaluation, playtest, notes, verdict, version } = work
  const { status, problem } = card
  const isCutShort = status === 'stopped' || status === 'failed'
  // A change that made no version is not stored, so resuming would not carry it out.
  const isLost = version === null && work.words !== undefined && work !== works[0]
  const title =
    status === 'running'
      ? t.stages[stage].busy
      : version !== null && !isCutShort
        ? t.made(version)
        : builder.status[status]

  return (
    <li className="mb-2 animate-appear rounded-xl border bg-card *:px-3 *:py-2.5 *:not-first:border-t">
      <div>
        <div className="mb-2 flex items-center gap-2">
          <h2 className="shrink-0 font-semibold">{title}</h2>
          {isCutShort && version !== null && <Badge>{builder.version(version)}</Badge>}
          <span className="ml-auto truncate text-xs text-muted-foreground">
            {models.length > 1 && card.model}
          </span>
          <VerdictBadge verdict={verdict} names={t.verdicts} />
        </div>
        <Stages work={work} />
      </div>
      {evaluation && <Evaluation evaluation={evaluation} />}
      {playtest && <Playtest playtest={playtest} />}
      {notes.length > 0 && (
        <ul aria-label={t.notes} className="flex flex-col gap-1">
          {notes.map((note, index) => (
            <li key={index} className="flex gap-2 text-xs leading-5 text-muted-foreground">
              <Info className="mt-0.5 text-warning" />
              <Remark text={note} />
            </li>
          ))}
        </ul>
      )}
      {(problem || (isLast && isCutShort)) && (
        <div className="flex flex-col items-start gap-2">
          {problem && <ErrorAlert error={new ApiError(problem.code, problem.error)} className="w-full" />}
          {isLast && isLost && <p className="text-muted-foreground">{t.notChanged}</p>}
          {isLast && !isLost && <ResumeButton />}
        </div>
      )}
      {status === 'done' && version === project.head && !project.isBusy && (
        <div className="lg:hidden">
          <Button className="w-full" onClick={() => show('play')}>
            <Gamepad2 />
            {t.playVersion(version)}
          </Button>
        </div>
      )}
    </li>
  )
}
