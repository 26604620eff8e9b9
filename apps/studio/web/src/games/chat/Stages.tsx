import { useQuery } from '@tanstack/react-query'
import { outlineQuery } from '@/api/games'
import type { GameStage, Progress } from '@/api/types'
import { Mark } from '@/builder/workspace/cards/parts'
import { useText } from '@/i18n/language'
import { useGame } from '../context'
import { statesOf } from '../pipeline/states'
import type { Work } from '../works'

const STAGES = ['design', 'assets', 'mechanics', 'playtest'] as const

/** How far a piece of work has come. Mechanics are listed only while one is written, as most games need none. */
export function Stages({ work }: { work: Work }) {
  const t = useText().games
  const { works } = useGame()
  const outline = useQuery(outlineQuery).data
  const states = outline ? statesOf(outline, work, works).flatMap(({ tools }) => tools) : []
  const count = (wanted: string) => states.filter(({ state }) => state === wanted).length
  const repairs = work.tools.reduce((sum, tool) => sum + tool.repairs, 0)
  const [kept, passed] = [count('kept'), count('passed')]
  const facts: Partial<Record<GameStage, (string | false)[]>> = {
    design: [
      states.length > kept && t.toolsDone(passed, states.length - kept),
      kept > 0 && t.toolsKept(kept),
      repairs > 0 && t.repairs(repairs),
      work.revisions > 0 && t.revisions(work.revisions),
    ],
    assets: [work.images.length > 0 && t.imagesMade(work.images.length)],
  }
  return (
    <ul className="flex flex-col gap-1 text-xs leading-5">
      {STAGES.filter((stage) => stage !== 'mechanics' || work.stage === stage).map((stage) => (
        <li key={stage} className="flex gap-2">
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

function progressOf(stage: GameStage, { card, playtest, stage: reached }: Work): Progress {
  if (card.status === 'done') return stage === 'playtest' && !playtest ? 'unavailable' : 'passed'
  if (stage === reached) return card.status === 'failed' ? 'failed' : 'running'
  return STAGES.indexOf(stage) < STAGES.indexOf(reached) ? 'passed' : 'pending'
}
