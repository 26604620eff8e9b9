import type { Card } from '@/api/types'
import { useText } from '@/i18n/language'
import { Problem } from './Problem'
import { titleOf } from './title'

/** Work that ended before the pipeline had begun, and so has no stages to show. */
export function CutShortCard({ card }: { card: Card }) {
  return (
    <li className="mb-2 flex animate-appear flex-col gap-2 rounded-xl border bg-card px-3 py-2.5">
      <h2 className="font-semibold">{titleOf(card, useText())}</h2>
      {card.problem && <Problem problem={card.problem} />}
    </li>
  )
}
