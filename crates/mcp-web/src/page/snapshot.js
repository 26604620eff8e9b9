// A walk as text within a budget, and what has changed since the last one.

import { clip, tidy } from './dom.js'
import { overlay } from './overlay.js'
import { matches, refOf } from './refs.js'
import { FIELD_ROLES } from './roles.js'
import { Walk } from './walk.js'

/** @typedef {import('./walk.js').Item} Item */

/** Every line, as it was when a caller last saw the page. @type {string[] | null} */
let lastSeen = null

const MOST_CHANGES = 40
const FOLD_NOTE_BYTES = 100

const whole = () => document.body ?? document.documentElement

/** @param {string} text */
const byteLength = (text) => (/^[ -~]*$/.test(text) ? text.length : new TextEncoder().encode(text).length)

/** @param {Item[]} items @returns {string[]} */
const allLines = (items) => items.flatMap((item) => (item.children ? [`${item.line}:`, ...allLines(item.children)] : item.line))

/**
 * Shows at most `most` children of each group, and folds the rest.
 * @param {Item[]} items @param {Element} owner @param {number} most @param {number} offset
 */
function render(items, owner, most, offset, indent = '') {
  /** @type {string[]} */
  const lines = []
  for (const { line, children, element } of items.slice(offset, offset + most)) {
    lines.push(`${indent}${line}${children ? ':' : ''}`)
    if (children && element) for (const inner of render(children, element, most, 0, `${indent}  `)) lines.push(inner)
  }
  const folded = items.length - offset - most
  if (folded > 0) lines.push(`${indent}[${folded} more folded. Open with selector ${refOf(owner)} and offset ${offset + most}]`)
  return lines
}

/** Of what `render` would give, counted no further than `limit`. @param {Item[]} items @param {number} most @param {number} limit */
function bytesOf(items, most, limit, depth = 0) {
  let bytes = items.length > most ? FOLD_NOTE_BYTES : 0
  for (let at = 0; at < Math.min(most, items.length) && bytes <= limit; at++) {
    const { line, children } = items[at]
    bytes += depth * 2 + byteLength(line) + 2 + (children ? bytesOf(children, most, limit - bytes, depth + 1) : 0)
  }
  return bytes
}

/** @param {Item[]} items @param {Element} owner @param {number} offset @param {number} budget */
function fit(items, owner, offset, budget) {
  const rest = items.slice(offset)
  const truncated = bytesOf(rest, Infinity, budget) > budget
  let [most, tooMany] = truncated ? [1, budget] : [Infinity, Infinity]
  while (tooMany - most > 1) {
    const middle = Math.floor((most + tooMany) / 2)
    if (bytesOf(rest, middle, budget) <= budget) most = middle
    else tooMany = middle
  }
  return { lines: render(items, owner, most, offset), truncated }
}

/** @param {import('./walk.js').Control[]} controls @param {string} filter a kind, a role, or text */
function controlLines(controls, filter) {
  const wanted = filter.toLowerCase().trim()
  const withRow = controls.map(({ role, line, element }) => {
    const row = role === 'iframe' ? null : element.closest('tr, li, [role=row], [role=listitem]')
    const around = row instanceof HTMLElement && row.textContent?.trim() !== element.textContent?.trim() ? tidy(row.innerText) : ''
    return { role, line: around ? `${line} in "${clip(around, 60)}"` : line }
  })
  const isKind = (/** @type {string} */ role) =>
    role === wanted.replace(/s$/, '') || (/^(input|field|form)s?$/.test(wanted) && FIELD_ROLES.has(role))
  const byKind = /^(button|link|input|field|form)s?$/.test(wanted) || controls.some(({ role }) => isKind(role))
  const kept = withRow.filter(({ role, line }) =>
    role === 'iframe' || wanted === 'all' || (byKind ? isKind(role) : line.toLowerCase().includes(wanted)))
  return kept.map(({ line }) => ({ line }))
}

/**
 * Null if the selector matches nothing in this document.
 * @param {{ view: 'structure' | 'accessibility' | 'controls', selector: string | null, filter: string, offset: number, budget: number }} request
 */
export function snapshot({ view, selector, filter, offset, budget }) {
  const start = selector ? matches(selector)[0] : whole()
  if (!start) return selector ? null : { lines: [], blank: true, truncated: false, overlay: null }
  const walk = new Walk(view === 'accessibility')
  let items = walk.from(start)
  if (!selector && view !== 'accessibility') lastSeen = allLines(items)
  if (view === 'controls') items = controlLines(walk.controls, filter)
  // An offset counts the children of the group that was asked for.
  const own = items.length === 1 && items[0].element === start && offset > 0 ? items[0].children : null
  return { ...fit(own ?? items, start, offset, budget), blank: walk.blank, overlay: overlay() }
}

/** The lines of `these` that `those` lack. @param {string[]} these @param {string[]} those */
function without(these, those) {
  /** @type {Map<string, number>} */
  const left = new Map()
  for (const line of those) left.set(line, (left.get(line) ?? 0) + 1)
  return these.filter((line) => {
    const times = left.get(line) ?? 0
    left.set(line, times - 1)
    return times <= 0
  })
}

/** Null where a new snapshot would say it better. */
export function changes() {
  const before = lastSeen
  if (!before || !whole()) return null
  const now = allLines(new Walk(false).from(whole())).filter((line) => !line.startsWith('\0'))
  const then = before.filter((line) => !line.startsWith('\0'))
  const added = without(now, then)
  const refsIn = (/** @type {string} */ line) => line.match(/ref=e\d+/g)?.join()
  const rewritten = new Set(added.map(refsIn).filter(Boolean))
  const removed = without(then, now).filter((line) => !rewritten.has(refsIn(line)))
  const isReordered = added.length + removed.length === 0 && now.some((line, at) => line !== then[at])
  if (added.length > MOST_CHANGES || isReordered) return null
  lastSeen = now
  const gone = removed.slice(0, 10).map((line) => `gone: ${clip(line.replace(/ ref=e\d+/g, ''), 120)}`)
  if (removed.length > 10) gone.push(`gone: ${removed.length - 10} more lines`)
  return { lines: [...added.map((line) => `new: ${clip(line, 500)}`), ...gone], blank: false, truncated: false, overlay: overlay() }
}
