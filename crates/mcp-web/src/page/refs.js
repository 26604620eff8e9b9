// References. One that can't be shown to mean the same thing is stale, even if its element is still there:
// a framework may hand a list's rows to other data.

import { isVisible, queryDeep } from './dom.js'

/** @typedef {{ number: number, row: Element | null }} Reference */

/** @type {WeakMap<Element, Reference>} */
const references = new WeakMap()
/** @type {Map<number, WeakRef<Element>>} */
const elements = new Map()
/** The text of each row of a list, when it was last seen. @type {Map<Element, Map<Element, string>>} */
const lists = new Map()

/** The server keeps it, so that no two documents share a number. */
export const counter = { next: 1 }

/** @param {Element} element */
export function refOf(element) {
  let reference = references.get(element)
  if (!reference) {
    reference = { number: counter.next++, row: rowOf(element) }
    references.set(element, reference)
    elements.set(reference.number, new WeakRef(element))
    const list = reference.row?.parentElement
    if (list && !lists.has(list)) lists.set(list, rowTexts(list))
  }
  return `ref=e${reference.number}`
}

/** @param {Element} element */
function rowOf(element) {
  const isTwin = (/** @type {Element} */ one, /** @type {Element | null} */ other) =>
    other?.localName === one.localName && other.classList[0] === one.classList[0]
  const marked = element.closest('tr, li, [role=row], [role=listitem], [role=option]')
  if (marked) return marked
  // Buttons side by side are a list only if nothing around them is.
  for (let row = element.parentElement, depth = 0; row && depth < 5; row = row.parentElement, depth++) {
    if (isTwin(row, row.previousElementSibling) || isTwin(row, row.nextElementSibling)) return row
  }
  return isTwin(element, element.previousElementSibling) || isTwin(element, element.nextElementSibling) ? element : null
}

/** @param {Element} list */
const rowTexts = (list) => new Map([...list.children].map((row) => [row, row.textContent ?? '']))

/** Whether `now` is other text, not the old with something added or taken. @param {string} then @param {string} now */
function isReplaced(then, now) {
  const shorter = Math.min(then.length, now.length)
  let same = 0
  while (same < shorter && then[same] === now[same]) same++
  for (let back = 1; same < shorter && then.at(-back) === now.at(-back); back++) same++
  return same < shorter
}

/** The rows that show another item than they did. @param {Map<Element, string>} then @param {Map<Element, string>} now */
function recycledRows(then, now) {
  const changed = [...now.keys()].filter((row) => then.has(row) && then.get(row) !== now.get(row))
  if (changed.length === 0) return []
  const [oldTexts, newTexts] = [then, now].map((texts) => new Set(texts.values()))
  const replaced = new Set(changed.filter((row) => isReplaced(then.get(row) ?? '', now.get(row) ?? '')))
  const isRefilled = then.size !== now.size || (replaced.size > 1 && replaced.size * 2 > now.size)
  const hasMoved = (/** @type {Element} */ row) => oldTexts.has(now.get(row) ?? '') || newTexts.has(then.get(row) ?? '')
  return changed.filter((row) => hasMoved(row) || (isRefilled && replaced.has(row)))
}

export function dropStaleRefs() {
  /** @type {Set<Element | null | undefined>} */
  const recycled = new Set()
  for (const [list, then] of lists) {
    if (!list.isConnected) {
      lists.delete(list)
      continue
    }
    const now = rowTexts(list)
    for (const row of recycledRows(then, now)) recycled.add(row)
    lists.set(list, now)
  }
  for (const [number, held] of elements) {
    const element = held.deref()
    if (element?.isConnected && !recycled.has(references.get(element)?.row)) continue
    elements.delete(number)
    if (element) references.delete(element)
  }
}

/** Thrown where waiting can't help. */
export class Refusal extends Error {}

/** @param {string} selector CSS, or `ref=e12` @returns {Element[]} visible matches if there are any */
export function matches(selector) {
  if (selector.startsWith('ref=e')) {
    dropStaleRefs()
    const element = elements.get(Number(selector.slice('ref=e'.length)))?.deref()
    if (element) return [element]
    throw new Refusal(`${selector} is stale: its element is gone, or now shows something else. Take a new snapshot`)
  }
  try {
    const all = queryDeep(selector)
    const visible = all.filter(isVisible)
    return visible.length > 0 ? visible : all
  } catch {
    throw new Refusal(`${selector} is neither CSS nor a reference such as ref=e12`)
  }
}
