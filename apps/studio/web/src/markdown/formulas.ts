// Models mark maths in four ways, and write prices with the same dollar sign. remark-math knows only dollars, so each
// formula is first rewritten on one line, as `$$\(…\)$$` within a sentence or `$$\[…\]$$` apart from it. On one line,
// a formula can't be cut by `splitBlocks`, nor can its lines be taken for a list or a heading.

const FENCED_CODE =
  /^(?:[ \t>]|[-*+] |\d+[.)] )*(?<fence>`{3,}(?=[^`\n]*$)|~{3,})[^]*?(?:^[ \t>]*\k<fence>[`~]*[ \t\r]*$|(?![^]))/
const INLINE_CODE = /(?<!`)(?<ticks>`+)(?!`).+?(?<!`)\k<ticks>(?!`)/
const ADDRESS = /https?:\/\/[^\s)]+/
const ESCAPE = /\\[\\$]/
const PARENTHESES = /\\\((?<inline>(?:[^\n`]|\n(?!\n)){1,2000}?)\\\)/
const BRACKETS = /\\\[(?<bracketed>[^`]{1,4000}?)\\\]/
const TWO_DOLLARS = /(?<!\$)\$\$(?<doubled>(?:\\\$|[^$`]){1,4000}?)\$\$(?!\$)/
/** As in Pandoc, the signs hug the formula and no digit follows, so "$5 and $10" is none. */
const ONE_DOLLAR = /(?<![\w$])\$(?!\s)(?<single>(?:\\\$|[^$`\n]){1,500}?)(?<![\s\\([*"“-])\$(?![\w${])/
const STRAY_DOLLARS = /(?<stray>\${2,})/

const LEFT_ALONE = [FENCED_CODE, INLINE_CODE, ADDRESS, ESCAPE]
const PIECES = [...LEFT_ALONE, PARENTHESES, BRACKETS, TWO_DOLLARS, ONE_DOLLAR, STRAY_DOLLARS]
const PIECE = new RegExp(PIECES.map(({ source }) => source).join('|'), 'gm')

const LOOKS_LIKE_MATHS = /[\\^_=+<>{]|^\s*[a-z](\(.*\))?\s*$/i

/** Rewrites the formulas of a Markdown text for remark-math. Code and prices stay as they are. */
export function markFormulas(text: string) {
  let marked = ''
  let end = 0
  for (const match of text.matchAll(PIECE)) {
    const piece = rewrite(match)
    // The dollar signs of two formulas that touch would run together.
    const touches = match.index === end && end > 0 && piece.startsWith('$$')
    marked += (touches ? ' ' : text.slice(end, match.index)) + piece
    end = match.index + match[0].length
  }
  return marked + text.slice(end)
}

/** Reads what `markFormulas` has put between the dollar signs. */
export function readFormula(marked: string) {
  return { tex: marked.slice(2, -2), isDisplayed: marked.startsWith('\\[') }
}

function rewrite(match: RegExpExecArray) {
  const [source] = match
  const { inline, single, bracketed, doubled, stray } = match.groups ?? {}
  const inSentence = inline ?? single
  const apart = bracketed ?? doubled
  if (!inSentence && !apart) return stray ? escapeDollars(source) : source

  const before = match.input.slice(match.input.lastIndexOf('\n', match.index) + 1, match.index)
  if (inSentence) return `$$\\(${onOneLine(inSentence, before)}\\)$$`
  // Within a sentence, `\[1\]` is a citation and `$$` may rate a restaurant.
  const startsLine = /^[\s>]*$/.test(before) && !/^\d+$/.test(bracketed ?? '')
  if (apart && (startsLine || LOOKS_LIKE_MATHS.test(apart))) return `$$\\[${onOneLine(apart, before)}\\]$$`
  return escapeDollars(source)
}

/** `before` is the formula's line up to it, which tells whether it is in a quotation or a table. */
function onOneLine(tex: string, before: string) {
  const container = before.trimStart()[0]
  const line = tex.replace(container === '>' ? /\r?\n[ \t>]*/g : /\r?\n/g, ' ')
  // A bar would end the table's cell.
  return container === '|' ? line.replace(/\\?\|/g, '\\vert ') : line
}

function escapeDollars(text: string) {
  return text.replace(/(?<!\\)\$/g, '\\$')
}
