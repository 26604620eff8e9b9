import type { Card } from '@/api/types'
import type { Dictionary } from '@/i18n/language'
import { isInterrupted } from '../works'

/** What a card's work is doing, or how it has ended. */
export function titleOf(card: Card, { games, builder }: Dictionary) {
  const { body, status } = card
  if (isInterrupted(card)) return games.interrupted
  if (body.type === 'game') {
    if (status === 'running') return games.stages[body.stage].busy
    if (body.isUnchanged) return games.unchanged
    if (status === 'done' && body.version !== null) return games.made(body.version)
  }
  return builder.status[status]
}
