import type { Card, GameWork, Refusal } from '@/api/types'

/** One piece of work, and the user's words that started it. Work that was resumed has none. */
export type Work = GameWork & { card: Card; words?: string }

export function worksOf(cards: Card[]): Work[] {
  return cards.flatMap((card, index) => {
    if (card.body.type !== 'game') return []
    const before = cards[index - 1]
    return { ...card.body, card, words: before?.speaker === 'user' ? before.text : undefined }
  })
}

/** Once it is past its design, every tool has an output and every contract holds. */
export const isDesigned = ({ stage, card }: Work) => stage !== 'design' || card.status === 'done'

export const isCutShort = ({ status }: Card) => status === 'stopped' || status === 'failed'

/** Any other problem is the model's, the server's or a limit's, and says nothing about the game. */
export const isFaultOfGame = ({ reason }: Refusal) =>
  reason.kind === 'work_failed' || reason.kind === 'images_missing'

export const isInterrupted = ({ status, problem }: Card) =>
  status === 'failed' && problem !== null && !isFaultOfGame(problem)

export function missingImages({ card: { problem } }: Work) {
  return problem?.reason.kind === 'images_missing' ? problem.reason.count : 0
}

export const isUnplayed = ({ omissions }: Work) =>
  omissions.includes('playtest') || omissions.includes('playtest_timed_out')

/** Returns the playtest, unless it was of an earlier round, or is a win among placeholders. */
export function finalPlaytest(work: Work) {
  if (isUnplayed(work)) return null
  if (missingImages(work) > 0 && work.playtest?.findings.length === 0) return null
  return work.playtest
}
