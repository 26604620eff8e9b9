export type Block = { source: string; endsInsideFence: boolean }

const FENCE_OPENING = /^(?:\s|[-*+] |\d+[.)] )*(`{3,}(?=[^`]*$)|~{3,})/
const CONTINUATION = /^(\s|$|[-*+]\s|\d+[.)]\s)/
const DEFINITION = /^ {0,3}\[[^\]\n]+\]:/m

/** Cuts Markdown where the pieces render the same apart, so a growing reply parses only its last one. */
export function splitBlocks(text: string): Block[] {
  // Footnotes and reference links reach across blocks.
  const mayCut = !DEFINITION.test(text)
  const blocks: Block[] = []
  let lines: string[] = []
  let fence: string | undefined

  for (const line of text.split('\n')) {
    if (fence) {
      if (closes(fence, line)) fence = undefined
    } else {
      fence = FENCE_OPENING.exec(line)?.[1]
      const followsBreak = lines.length > 0 && (fence || lines.at(-1)?.trim() === '')
      if (mayCut && followsBreak && !CONTINUATION.test(line)) {
        blocks.push({ source: lines.join('\n'), endsInsideFence: false })
        lines = []
      }
    }
    lines.push(line)
  }
  return [...blocks, { source: lines.join('\n'), endsInsideFence: fence !== undefined }]
}

function closes(fence: string, line: string) {
  const marks = line.trim()
  return marks.startsWith(fence) && /^(`+|~+)$/.test(marks)
}
