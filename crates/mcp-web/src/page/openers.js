// The controls that may open something, and clicking one with no effect outside the page.

import { aim } from './actions.js'
import { beginAction } from './activity.js'
import { clip, isVisible, lineage } from './dom.js'
import { sourcesOf } from './origin.js'
import { refOf } from './refs.js'
import { isDisabled, quoted, roleOf } from './roles.js'
import { SHARED_PART, drawnElements, isSeen, ownWords } from './sight.js'
import { nameOf } from './targets.js'

const DECLARED_OPENER =
  '[role=tab]:not([aria-selected=true]), [aria-expanded=false], [aria-haspopup]:not([aria-haspopup=false], [aria-expanded=true]), ' +
  'details:not([open]) > summary, [popovertarget], [commandfor], [data-bs-toggle]'
/** A button with no such mark often opens a dialog too, so it is tried, unless its name says that it acts. */
const ACTING_NAME =
  /\b(delete|remove|destroy|clear|reset|(sign|log)[ -]?(out|off|in|up)|save|submit|send|pay|buy|confirm|publish|download|export)\b|删除|退出|登录|保存|提交/i
const MOST_WRAPPERS = 4

/** What showed before the last opener was clicked, each with its words. @type {WeakMap<Element, string> | null} */
let shownBefore = null
let isHarmless = false

/** A select's own input is often transparent, inside the box that the user clicks. @param {Element} element */
function faceOf(element) {
  const isInBox = element.matches('input[role=combobox]') && element.getClientRects().length > 0
  return lineage(element).slice(0, isInBox ? MOST_WRAPPERS : 1).find((one) => isSeen(one))
}

/**
 * Rows repeat their controls, so only the first of each name counts. One that other code renders is numbered.
 * @param {Element[]} elements
 */
function openersByName(elements) {
  const isPlain = (/** @type {Element} */ one) => roleOf(one) === 'button' && !one.matches('[aria-expanded], summary') && !ACTING_NAME.test(nameOf(one))
  const submits = (/** @type {Element} */ one) => 'form' in one && one.form && 'type' in one && /submit|reset|image/.test(String(one.type))
  /** @type {Map<string, { face: Element, origin: string }>} */
  const openers = new Map()
  /** @type {Map<string, string[]>} */
  const originsByName = new Map()
  for (const element of [...elements.filter((one) => one.matches(DECLARED_OPENER)), ...elements.filter(isPlain)]) {
    const face = faceOf(element)
    if (!face || isDisabled(element) || (submits(element) && !element.matches(DECLARED_OPENER))) continue
    const words = clip(nameOf(element), 60).replace(/\d+/g, '#') || `.${element.classList[0] ?? ''}`
    const name = `${roleOf(element) || 'control'} ${quoted(words)}`
    const origins = originsByName.get(name) ?? []
    const origin = sourcesOf(face).join(' ')
    if (origins.includes(origin)) continue
    originsByName.set(name, [...origins, origin])
    openers.set(origins.length === 0 ? name : `${name} (${origins.length + 1})`, { face, origin })
  }
  return openers
}

/** @param {Element[]} elements */
export function openersAmong(elements) {
  return [...openersByName(elements)].map(([name, { face, origin }]) => ({
    name,
    isShared: !face.closest('main') && face.closest(SHARED_PART) !== null,
    origin,
  }))
}

/** From here on, the page can't submit a form, get a yes, print, open a window or write to a socket. */
function makeHarmless() {
  if (isHarmless) return
  isHarmless = true
  Object.assign(window, { alert() {}, print() {}, confirm: () => false, prompt: () => null, open: () => null })
  Object.assign(WebSocket.prototype, { send() {} })
  Object.assign(HTMLFormElement.prototype, { submit() {} })
  const stop = (/** @type {Event} */ event) => {
    event.preventDefault()
    event.stopImmediatePropagation()
  }
  addEventListener('submit', stop, true)
}

/** @param {Element} element */
function wordsOf(element) {
  return element instanceof HTMLInputElement ? element.value : ownWords(element)
}

/** The point at which to click it, or null if it is out of reach. @param {{ name: string }} request */
export async function aimAtOpener({ name }) {
  makeHarmless()
  const elements = drawnElements()
  const opener = openersByName(elements).get(name)?.face
  const point = opener && (await aim({ selector: refOf(opener), toClick: false }))
  shownBefore = new WeakMap(elements.filter(isVisible).map((element) => [element, wordsOf(element)]))
  beginAction()
  return point && !('waiting' in point) ? point : null
}

/** The elements that the last opener brought into view. @param {Element[]} elements */
export const newlyShown = (elements) => elements.filter((element) => shownBefore?.has(element) === false && isVisible(element))

/** A framework reuses an element for the next tab's text. @param {Element[]} elements */
export const reworded = (elements) => elements.filter((element) => shownBefore?.has(element) && shownBefore.get(element) !== wordsOf(element))

export function hasOpened() {
  const elements = drawnElements()
  return newlyShown(elements).length > 0 || reworded(elements).length > 0
}
