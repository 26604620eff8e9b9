// References. One that can't be shown to mean the same thing is stale, even if its element is still there:
// a framework may hand a list's rows to other data.

import { isVisible, queryDeep } from './dom.js'

/** @typedef {{ number: number, rows: Element[] }} Reference */
/** @typedef {{ text: string, lead: string }} Face what a row shows, and the first piece of that */

/** @type {WeakMap<Element, Reference>} */
const references = new WeakMap()
/** @type {Map<number, WeakRef<Element>>} */
const elements = new Map()
/** Each row of a list, as it was last seen. @type {Map<Element, Map<Element, Face>>} */
const lists = new Map()

/** The server keeps it, so that no two documents share a number. */
export const counter = { next: 1 }

/** @param {Element} element */
export function refOf(element) {
  let reference = references.get(element)
  if (!reference) {
    reference = { number: counter.next++, rows: rowsAround(element) }
    references.set(element, reference)
    elements.set(reference.number, new WeakRef(element))
    for (const { parentElement: list } of reference.rows) if (list && !lists.has(list)) lists.set(list, facesOf(list))
  }
  return `ref=e${reference.number}`
}

/** @param {Element} one @param {Element | null} other */
const isTwin = (one, other) =>
  other?.localName === one.localName &&
  other.classList[0] === one.classList[0] &&
  other.firstElementChild?.localName === one.firstElementChild?.localName

/** Lists nest, and any of them may be the one that is refilled. @param {Element} element */
function rowsAround(element) {
  const rows = []
  for (let row = element, depth = 0; row.parentElement && depth < 10; row = row.parentElement, depth++) {
    if (row.matches('body, dialog, [role$=dialog]')) break
    const isMarked = row.matches('tr, li, [role=row], [role=listitem], [role=option]')
    const isRepeated = row.localName !== 'td' && (isTwin(row, row.previousElementSibling) || isTwin(row, row.nextElementSibling))
    if (isMarked || isRepeated) rows.push(row)
  }
  return rows
}

/** @param {Element} list @returns {Map<Element, Face>} */
function facesOf(list) {
  const hasFields = list.querySelector('input, textarea') !== null
  const face = (/** @type {Element} */ row) => {
    const fields = /** @type {HTMLInputElement[]} */ (hasFields ? [...row.querySelectorAll('input, textarea')] : [])
    const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT)
    while (texts.nextNode() && !texts.currentNode.nodeValue?.trim());
    return { text: row.textContent + fields.map((field) => field.value).join(), lead: texts.currentNode.nodeValue ?? '' }
  }
  return new Map([...list.children].map((row) => [row, face(row)]))
}

/** Whether `now` is other text, not the old with something added or taken. @param {string} then @param {string} now */
function isReplaced(then, now) {
  const shorter = Math.min(then.length, now.length)
  let same = 0
  while (same < shorter && then[same] === now[same]) same++
  for (let back = 1; same < shorter && then.at(-back) === now.at(-back); back++) same++
  return same < shorter
}

/** The rows that show another item than they did. @param {Map<Element, Face>} then @param {Map<Element, Face>} now */
function recycledRows(then, now) {
  const changed = [...now].flatMap(([row, face]) => {
    const old = then.get(row)
    return old && old.text !== face.text ? [{ row, old, face }] : []
  })
  if (changed.length === 0) return []
  /** The texts that have left their row, or come to one. @param {Map<Element, Face>} these @param {Map<Element, Face>} those */
  const astir = (these, those) => new Set([...these].filter(([row, { text }]) => those.get(row)?.text !== text).map(([, { text }]) => text))
  const [left, arrived] = [astir(then, now), astir(now, then)]
  // Prices and counts tick in a row that stays what it is.
  const words = (/** @type {Face} */ { text }) => text.replace(/[^\p{L}]/gu, '')
  const replaced = new Set(changed.filter(({ old, face }) => old.lead !== face.lead || isReplaced(words(old), words(face))))
  const isRefilled = then.size !== now.size || (replaced.size > 1 && replaced.size * 2 > now.size)
  const isRecycled = (/** @type {(typeof changed)[number]} */ change) =>
    left.has(change.face.text) || arrived.has(change.old.text) || (isRefilled && replaced.has(change))
  return changed.filter(isRecycled).map(({ row }) => row)
}

export function dropStaleRefs() {
  /** @type {Set<Element>} */
  const recycled = new Set()
  for (const [list, then] of lists) {
    if (!list.isConnected) {
      lists.delete(list)
      continue
    }
    const now = facesOf(list)
    for (const row of recycledRows(then, now)) recycled.add(row)
    lists.set(list, now)
  }
  for (const [number, held] of elements) {
    const element = held.deref()
    if (element?.isConnected && !references.get(element)?.rows.some((row) => recycled.has(row))) continue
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
