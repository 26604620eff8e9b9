import type { Card, GameWork } from '@/api/types'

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
