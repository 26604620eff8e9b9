import { useQuery } from '@tanstack/react-query'
import { outlineQuery } from '@/api/games'
import type { GameStage, Progress } from '@/api/types'
import { Mark } from '@/builder/workspace/cards/parts'
import { useText } from '@/i18n/language'
import { useGame } from '../context'
import { statesOf } from '../pipeline/states'
import { finalPlaytest, isInterrupted, isUnplayed, missingImages, type Work } from '../works'

const STAGES = ['design', 'assets', 'mechanics', 'playtest'] as const

/** How far a piece of work has come. Most games need no mechanics, so they are listed only if one is due. */
export function Stages({ work }: { work: Work }) {
  const t = useText().games
  const { works } = useGame()
  const outline = useQuery(outlineQuery).data
  const states = outline ? statesOf(outline, work, works).flatMap(({ tools }) => tools) : []
  const count = (wanted: string) => states.filter(({ state }) => state === wanted).length
  const repairs = work.tools.reduce((sum, tool) => sum + tool.repairs, 0)
  const kept = count('kept')
  const passed = count('passed')
  const missing = missingImages(work)
  const hasMechanics = work.stage === 'mechanics' || work.omissions.includes('mechanic')
  const facts: Partial<Record<GameStage, (string | false)[]>> = {
    design: [
      states.length > kept && t.toolsDone(passed, states.length - kept),
      kept > 0 && t.toolsKept(kept),
      repairs > 0 && t.repairs(repairs),
      work.revisions > 0 && t.revisions(work.revisions),
    ],
    assets: [
      work.images.length > 0 && t.imagesMade(work.images.length),
      missing > 0 && t.imagesMissing(missing),
    ],
    playtest: [work.omissions.includes('playtest_timed_out') && t.timedOut],
  }
  return (
    <ul className="flex flex-col gap-1 text-xs leading-5">
      {STAGES.filter((stage) => stage !== 'mechanics' || hasMechanics).map((stage) => (
        <li key={stage} data-stage={stage} className="flex gap-2">
          <Mark progress={progressOf(stage, work)} card={work.card} />
          <span className="shrink-0 font-medium">{t.stages[stage].name}</span>
          <span className="ml-auto text-right text-muted-foreground tabular-nums">
            {facts[stage]?.filter(Boolean).join(' · ')}
          </span>
        </li>
      ))}
    </ul>
  )
}

function progressOf(stage: GameStage, work: Work): Progress {
  const { card, omissions, stage: reached } = work
  if (stage === 'mechanics' && omissions.includes('mechanic')) return 'unavailable'
  if (stage === 'playtest' && isUnplayed(work)) return 'unavailable'
  // The work goes on past images that are missing, and fails only at its end.
  if (missingImages(work) > 0) {
    if (stage === 'assets') return 'failed'
    if (stage === 'playtest') return finalPlaytest(work) ? 'failed' : 'pending'
    return 'passed'
  }
  if (stage === 'playtest' && card.status === 'done') {
    if (!work.playtest) return 'unavailable'
    return work.verdict === 'failed' ? 'failed' : 'passed'
  }
  if (card.status === 'done') return 'passed'
  if (stage !== reached) return STAGES.indexOf(stage) < STAGES.indexOf(reached) ? 'passed' : 'pending'
  if (isInterrupted(card)) return 'unavailable'
  return card.status === 'failed' ? 'failed' : 'running'
}
