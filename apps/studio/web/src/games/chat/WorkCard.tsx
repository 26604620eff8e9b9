import { Gamepad2, Info } from 'lucide-react'
import { VerdictBadge } from '@/builder/workspace/cards/parts'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { useText } from '@/i18n/language'
import { useMe } from '@/shell/session'
import { useGame } from '../context'
import { Diagnostics } from '../Diagnostics'
import { Evaluation, Playtest } from '../verdicts'
import { finalPlaytest, isCutShort, missingImages, type Work } from '../works'
import { Problem } from './Problem'
import { Stages } from './Stages'
import { titleOf } from './title'

const CARD = 'mb-2 animate-appear rounded-xl border bg-card *:px-3 *:py-2.5 *:not-first:border-t'

export function WorkCard({ work }: { work: Work }) {
  const t = useText().games
  const { project, show } = useGame()
  const { card, evaluation, version } = work
  const playtest = finalPlaytest(work)

  // Its scores and its playtest are those of the game as it was, and would read as the change's success.
  if (work.isUnchanged) {
    return (
      <li className={CARD}>
        <div>
          <Heading work={work} />
          <p className="text-muted-foreground">{t.unchangedHint}</p>
        </div>
      </li>
    )
  }
  return (
    <li className={CARD}>
      <div>
        <Heading work={work} />
        <Stages work={work} />
      </div>
      {evaluation && <Evaluation evaluation={evaluation} />}
      {playtest && <Playtest playtest={playtest} />}
      <Notes work={work} />
      {card.problem && <Problem problem={card.problem} />}
      <HeldChange work={work} />
      {card.status === 'done' && version === project.head && !project.isBusy && (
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

function Heading({ work }: { work: Work }) {
  const t = useText()
  const { models } = useMe()
  const { card, verdict, version, isUnchanged } = work
  const names = { ...t.games.verdicts }
  if (missingImages(work) > 0) names.failed = t.games.lacksImages
  return (
    <div className="mb-2 flex items-center gap-2">
      <h2 className="shrink-0 font-semibold">{titleOf(card, t)}</h2>
      {isCutShort(card) && version !== null && <Badge>{t.builder.version(version)}</Badge>}
      <span className="ml-auto truncate text-xs text-muted-foreground">
        {models.length > 1 && card.model}
      </span>
      {!isUnchanged && <VerdictBadge verdict={verdict} names={names} />}
    </div>
  )
}

/** What could not be done. Only cards that were stored by an older server have `notes`. */
function Notes({ work: { omissions, notes } }: { work: Work }) {
  const t = useText().games
  if (omissions.length + notes.length === 0) return null
  return (
    <ul aria-label={t.notes} className="flex flex-col gap-1 text-xs leading-5 text-muted-foreground">
      {omissions.map((omission) => (
        <li key={omission} className="flex gap-2">
          <Info className="mt-0.5 text-warning" />
          {t.omissions[omission] ?? omission}
        </li>
      ))}
      {notes.length > 0 && (
        <li>
          <Diagnostics lines={notes} />
        </li>
      )}
    </ul>
  )
}

/** A change that failed or was stopped does not replace the game in use. */
function HeldChange({ work }: { work: Work }) {
  const t = useText().games
  const { project, works } = useGame()
  const { card, version, words } = work
  if (work !== works.at(-1) || !isCutShort(card)) return null
  if (version !== null && version > project.head) {
    return (
      <p className="text-muted-foreground">
        {t.staysInUse(project.head)} {t.held(version)}
      </p>
    )
  }
  const isChange = words !== undefined && work !== works[0]
  return version === null && isChange && <p className="text-muted-foreground">{t.staysInUse(project.head)}</p>
}
