/** The width of a text at a font size of 1. */
export type Measure = (text: string) => number

export interface Fitted {
  lines: string[]
  size: number
  width: number
  height: number
}

export const LINE_HEIGHT = 1.2
const SMALLEST = 8

// A line may break after a space, or around a Chinese or Japanese character, but not before closing punctuation.
const WIDE = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}'
const PIECE = new RegExp(
  `[（「『“《]*(?:[${WIDE}]|[^\\s${WIDE}]+)[，。！？、；：）」』”》…,.!?:;)]*\\s*`,
  'gu',
)

/** Wraps a text at the largest size that fits. What doesn't fit at the smallest is cut, with an ellipsis. */
export function fit(text: string, width: number, height: number, largest: number, measure: Measure): Fitted {
  const at = (size: number, lines: string[]): Fitted => ({
    lines,
    size,
    width: Math.max(0, ...lines.map(measure)) * size,
    height: lines.length * size * LINE_HEIGHT,
  })
  for (let size = Math.max(largest, SMALLEST); size >= SMALLEST; size -= size > 16 ? 1 : 0.5) {
    const fitted = at(size, wrap(text, width / size, measure, pieces))
    if (fitted.width <= width && fitted.height <= height) return fitted
  }

  const room = width / SMALLEST
  const lines = wrap(text, room, measure, (line) =>
    pieces(line).flatMap((piece) => (measure(piece.trim()) > room ? [...piece] : piece)),
  )
  const kept = lines.slice(0, Math.max(1, Math.floor(height / SMALLEST / LINE_HEIGHT)))
  if (kept.length < lines.length) kept.push(`${[...kept.pop()!].slice(0, -2).join('')}…`)
  return at(SMALLEST, kept)
}

function pieces(line: string): string[] {
  return line.match(PIECE) ?? []
}

function wrap(text: string, width: number, measure: Measure, split: (line: string) => string[]): string[] {
  return text.split('\n').flatMap((paragraph) => {
    const lines = ['']
    for (const piece of split(paragraph)) {
      const last = lines.at(-1)!
      if (last && measure((last + piece).trimEnd()) > width) lines.push(piece)
      else lines[lines.length - 1] += piece
    }
    return lines.map((line) => line.trim())
  })
}
