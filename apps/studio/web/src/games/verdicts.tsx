import { CircleAlert } from 'lucide-react'
import type { GameEvaluation, GamePlaytest } from '@/api/types'
import { Score } from '@/builder/workspace/cards/parts'
import { Badge } from '@/components/ui/badge'
import { formatSeconds } from '@/i18n/format'
import { useText, type Dictionary } from '@/i18n/language'
import { Diagnostics } from './Diagnostics'

export const SCORES = ['fun', 'clarity', 'balance', 'coherence', 'fit'] as const
export const FIGURES = ['seconds', 'inputs', 'firstReward', 'scenes'] as const
const DECISIONS: Record<string, 'destructive' | 'warning'> = { reject: 'destructive', revise: 'warning' }

export function figuresOf({ seconds, inputs, firstRewardSeconds, scenes }: GamePlaytest, t: Dictionary) {
  return {
    seconds: formatSeconds(seconds, t.locale),
    inputs,
    firstReward: firstRewardSeconds === null ? t.games.noReward : formatSeconds(firstRewardSeconds, t.locale),
    scenes: scenes.length,
  }
}

export function DecisionBadge({ decision }: { decision: string }) {
  const t = useText().games
  return <Badge variant={DECISIONS[decision] ?? 'success'}>{t.decisions[decision] ?? decision}</Badge>
}

export function OutcomeBadge({ isWon }: { isWon: boolean }) {
  const t = useText().games
  return <Badge variant={isWon ? 'success' : 'destructive'}>{isWon ? t.won : t.notWon}</Badge>
}

export function Evaluation({ evaluation: { decision, reason, scores } }: { evaluation: GameEvaluation }) {
  const t = useText().games
  return (
    <div className="@container flex flex-col gap-2">
      <p className="flex items-center justify-between gap-2 font-medium">
        {t.evaluation}
        <DecisionBadge decision={decision} />
      </p>
      <dl className="grid grid-cols-2 gap-x-4 gap-y-2 @sm:grid-cols-3 @2xl:grid-cols-5">
        {SCORES.map((name) => (
          <Score key={name} name={t.scores[name]} score={scores[name]} />
        ))}
      </dl>
      <p className="text-xs leading-5 wrap-anywhere text-muted-foreground">{reason}</p>
    </div>
  )
}

export function Playtest({ playtest }: { playtest: GamePlaytest }) {
  const t = useText()
  const figures = figuresOf(playtest, t)
  return (
    <div className="flex flex-col gap-2">
      <p className="flex items-center justify-between gap-2 font-medium">
        {t.games.playtest}
        <OutcomeBadge isWon={playtest.isWon} />
      </p>
      <dl className="grid grid-cols-4 gap-x-2">
        {FIGURES.map((name) => (
          <div key={name}>
            <dt className="text-xs text-muted-foreground">{t.games.figures[name]}</dt>
            <dd className="font-semibold tabular-nums">{figures[name]}</dd>
          </div>
        ))}
      </dl>
      {playtest.findings.map(({ kind, problem }, index) => (
        <div key={index} className="flex gap-2 text-xs leading-5">
          <CircleAlert className="mt-0.5 text-destructive" />
          <div className="min-w-0 wrap-anywhere">
            <p className="font-medium">{t.games.findings[kind] ?? kind}</p>
            <Diagnostics lines={[problem]} />
          </div>
        </div>
      ))}
    </div>
  )
}
