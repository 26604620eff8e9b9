// Making an element ready for an action, and the actions that need no real pointer or key.

import { beginAction, nextFrame, runningAnimations } from './activity.js'
import { elementAt, focused, handles, isVisible, lineage, tidy } from './dom.js'
import { Refusal, matches } from './refs.js'
import { brief, controlBehind, isDisabled, isField, quoted } from './roles.js'

/** @typedef {{ waiting: string } | { name: string, [more: string]: unknown } | null} Attempt null if nothing matches here */

/** Thrown where waiting may help. */
class NotYet extends Error {}

/**
 * @template {{ selector: string }} Request
 * @param {(element: Element, request: Request) => Promise<object> | object} act
 * @returns {(request: Request) => Promise<Attempt>}
 */
export const onElement = (act) => async (request) => {
  const found = matches(request.selector)
  if (found.length === 0) return null
  const name = brief(found[0]) + (found.length > 1 ? ` (the first of ${found.length} matches)` : '')
  try {
    beginAction()
    return { name, ...(await act(found[0], request)) }
  } catch (error) {
    if (error instanceof NotYet) return { waiting: `${name} ${error.message}` }
    throw error instanceof Refusal ? new Refusal(`${name} ${error.message}`) : error
  }
}

/** @param {Element} element */
function ensureUsable(element) {
  if (!isVisible(element)) throw new NotYet('is hidden')
  if (isDisabled(element)) throw new NotYet('is disabled')
}

/** @param {Element | null} hit @param {Element} element */
export const reaches = (hit, element) =>
  hit !== null && lineage(hit).some((one) => one === element || (one instanceof HTMLLabelElement && one.control === element))

/** @type {{ target: Element, outcome: 'none' | 'hit' | 'missed', until: number } | null} */
let click = null
const CLICK_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick', 'auxclick', 'contextmenu']

/** The pointer's own move can shift the page, as when a menu closes. A click that would miss is held back. @param {Event} event */
function guardClick(event) {
  if (!click || Date.now() > click.until || !event.isTrusted || !(event instanceof MouseEvent)) return
  if (click.outcome === 'none') click.outcome = reaches(elementAt(event.clientX, event.clientY), click.target) ? 'hit' : 'missed'
  if (click.outcome === 'hit') return
  event.preventDefault()
  event.stopImmediatePropagation()
}

export function clickOutcome() {
  const outcome = click?.outcome ?? 'hit'
  click = null
  return outcome
}

/** A point in the viewport at which the pointer meets the element. @param {Element} element */
function pointOn(element) {
  let cover = null
  for (const rect of [...element.getClientRects(), ...(element.firstElementChild?.getClientRects() ?? [])]) {
    const [left, right] = [Math.max(rect.left, 0), Math.min(rect.right, innerWidth)]
    const [top, bottom] = [Math.max(rect.top, 0), Math.min(rect.bottom, innerHeight)]
    if (right <= left || bottom <= top) continue
    for (const share of [0.5, 0.15, 0.85]) {
      const [x, y] = [Math.floor(left + (right - left) * share), Math.floor(top + (bottom - top) * share)]
      const hit = elementAt(x, y)
      if (reaches(hit, element)) return { x, y }
      cover ??= hit
    }
  }
  return { cover }
}

/** @param {Element} element @param {ScrollLogicalPosition} block */
async function reveal(element, block) {
  element.scrollIntoView({ block, inline: block, behavior: 'instant' })
  // The pages around a frame scroll a moment later, and the browser aims by what it last drew.
  for (let frames = 0; frames < (window === top ? 1 : 4); frames++) await nextFrame()
}

export const aim = onElement(async (given, /** @type {{ selector: string, toClick: boolean }} */ { toClick }) => {
  if (toClick && given.matches('input[type=file]')) throw new Refusal("opens the system's file picker. Use browser_upload")
  if (toClick && given.matches('option')) throw new Refusal('is in a native list. Use browser_select')
  if (toClick && isDisabled(given)) throw new NotYet('is disabled')
  const label = isField(given) ? given.labels?.[0] : null
  const element = label && (!isVisible(given) || given.clientWidth <= 1) ? label : given
  if (!isVisible(element)) throw new NotYet('is hidden')
  const around = lineage(element)
  const moves = (/** @type {Animation} */ { effect }) => effect instanceof KeyframeEffect && around.some((one) => one === effect.target)
  if (runningAnimations().some(moves)) throw new NotYet('is moving')
  if (window !== top || 'cover' in pointOn(element)) await reveal(element, 'center')
  const point = pointOn(element)
  if ('cover' in point) throw new NotYet(point.cover ? `is covered by ${brief(point.cover)}` : 'has no size, or is off the page')
  click = toClick && element.localName !== 'iframe' ? { target: element, outcome: 'none', until: Date.now() + 5000 } : null
  for (const type of CLICK_EVENTS) addEventListener(type, guardClick, true)
  return point
})

/** A browser starts no native drag for a simulated pointer, so its events are made here. Any other drag needs the point. */
export const dropOnto = onElement(async (element, /** @type {{ selector: string, source: string }} */ { source }) => {
  if (!isVisible(element)) throw new NotYet('is hidden')
  const box = element.getBoundingClientRect()
  const x = Math.floor(Math.min(Math.max(box.left + box.width / 2, 0), innerWidth - 1))
  const y = Math.floor(Math.min(Math.max(box.top + box.height / 2, 0), innerHeight - 1))
  const dragged = matches(source)[0]?.closest('[draggable=true]')
  if (!dragged) return { x, y }
  const details = { bubbles: true, cancelable: true, composed: true, dataTransfer: new DataTransfer(), clientX: x, clientY: y }
  for (const type of ['dragstart', 'dragenter', 'dragover', 'drop', 'dragend']) {
    const receiver = type === 'dragstart' || type === 'dragend' ? dragged : element
    receiver.dispatchEvent(new DragEvent(type, details))
    await nextFrame()
  }
  return { isDropped: true }
})

/** Past a framework's own setter, which would swallow the event. @param {HTMLInputElement} input @param {string} text */
function setValue(input, text) {
  const old = input.value
  const set = (/** @type {string} */ value) => Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value')?.set?.call(input, value)
  set(text)
  if (input.value.toLowerCase() !== text.toLowerCase()) {
    set(old)
    throw new Refusal(`is of type ${input.type}, and doesn't take ${quoted(text)}. Dates look like 2030-01-31, and times like 14:30`)
  }
  announce(input)
}

/** @param {Element} field */
function announce(field) {
  for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }))
}

/** One edit, as a paste is: key by key, a slow controlled input would lose letters. */
export const fill = onElement(async (given, /** @type {{ selector: string, text: string }} */ { text }) => {
  const element = given instanceof HTMLLabelElement ? (given.control ?? given) : given
  const isInput = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement
  if (isInput ? /checkbox|radio|file|submit|button|reset|image/.test(element.type) : !(element instanceof HTMLElement && element.isContentEditable)) {
    throw new Refusal('takes no text. See browser_click, browser_select and browser_upload')
  }
  ensureUsable(element)
  if (isInput && element.readOnly) throw new NotYet('is read-only')
  if (isInput && element.type === 'number' && Number.isNaN(Number(text))) throw new Refusal('takes only a number')
  const field = /** @type {HTMLElement} */ (element)
  field.focus()
  if (!lineage(field).some((one) => one === focused())) throw new NotYet("can't take the focus: a dialog may be over it")
  if (element instanceof HTMLInputElement && /date|time|month|week|color|range/.test(element.type)) {
    setValue(element, text)
    return {}
  }
  if (!isInput) {
    // Firefox may leave the selection elsewhere when an editor gets the focus.
    if (!field.contains(getSelection()?.anchorNode ?? null)) getSelection()?.selectAllChildren(field)
    return { editor: { text: editorText(field), isOnMac: navigator.platform.startsWith('Mac') } }
  }
  element.select()
  if (text || element.value) document.execCommand(text ? 'insertText' : 'delete', false, text)
  await nextFrame()
  const differs = element.value !== text.replaceAll('\r\n', '\n')
  return differs ? { note: element.type === 'password' ? 'The page changed the text' : `The page made it ${quoted(element.value)}` } : {}
})

/** An editor's text, without its placeholder or the invisible letters that hold its empty lines open. @param {HTMLElement} editor */
function editorText(editor) {
  let text = editor.innerText
  for (const fixed of editor.querySelectorAll('[contenteditable=false]')) text = text.replace(fixed.textContent, '')
  return tidy(text.replaceAll(/[\u200b\ufeff]/g, ''))
}

/** Puts text into the editor that has the focus, which real keys have emptied. Returns what it then holds, if not that. @param {{ text: string }} request */
export async function insertInEditor({ text }) {
  const editor = focused()
  if (!(editor instanceof HTMLElement)) return null
  await nextFrame()
  // An editor with a model of its own acts on this event, which `execCommand` doesn't send.
  const typing = new InputEvent('beforeinput', { inputType: 'insertText', data: text, bubbles: true, cancelable: true, composed: true })
  if (text && editor.dispatchEvent(typing)) document.execCommand('insertText', false, text)
  await nextFrame()
  await nextFrame()
  return editorText(editor) === tidy(text) ? null : editorText(editor)
}

export const choose = onElement((given, /** @type {{ selector: string, values: string[] }} */ { values }) => {
  const list = given instanceof HTMLLabelElement ? given.control : given
  if (!(list instanceof HTMLSelectElement)) throw new Refusal('is no <select>. Click it, then click the option')
  if (values.length !== 1 && !list.multiple) throw new Refusal('takes one value')
  if (isDisabled(list)) throw new NotYet('is disabled')
  const options = [...list.options]
  const chosen = values.map((value) => {
    const option = options.find((one) => one.value === value) ?? options.find((one) => tidy(one.label).toLowerCase() === tidy(value).toLowerCase())
    if (option && !isDisabled(option)) return option
    throw new NotYet(`offers no ${quoted(value)}, only ${options.filter((one) => !isDisabled(one)).slice(0, 50).map((one) => quoted(one.label)).join(', ')}`)
  })
  list.focus()
  for (const option of options) option.selected = chosen.includes(option)
  announce(list)
  return {}
})

export const fileInput = onElement((element, /** @type {{ selector: string, count: number }} */ { count }) => {
  const beside = element.parentElement?.querySelectorAll('input[type=file]')
  const candidates = [element, controlBehind(element), element.querySelector('input[type=file]'), beside?.length === 1 ? beside[0] : null]
  const input = candidates.find((one) => one?.matches('input[type=file]'))
  if (!(input instanceof HTMLInputElement)) throw new Refusal('is no file input. Try the selector input[type=file]')
  if (isDisabled(input)) throw new NotYet('is disabled')
  if (count > 1 && !input.multiple) throw new Refusal('takes one file')
  handles.push(input)
  return {}
})

export const awaitShown = onElement((element) => {
  if (!isVisible(element)) throw new NotYet('is hidden')
  return {}
})

export const focus = onElement((element) => {
  ensureUsable(element)
  if (element instanceof HTMLElement || element instanceof SVGElement) element.focus()
  return {}
})

export const focusedName = () => {
  const element = focused()
  return element && element !== document.body ? brief(element) : null
}

/** @typedef {{ direction: string, amount: number | null }} Scroll */

/** @param {Element[]} candidates @param {Scroll} request */
function scrollFirst(candidates, { direction, amount }) {
  const sideways = direction === 'left' || direction === 'right'
  const page = document.scrollingElement ?? document.documentElement
  const reach = (/** @type {Element} */ one) => (sideways ? one.scrollWidth - one.clientWidth : one.scrollHeight - one.clientHeight)
  const scrolls = (/** @type {Element} */ one) => reach(one) > 0 && (one === page || /auto|scroll/.test(getComputedStyle(one)[sideways ? 'overflowX' : 'overflowY']))
  const box = candidates.find(scrolls) ?? page
  const step = /top|bottom/.test(direction) ? reach(box) : (amount ?? 0.9 * (sideways ? box.clientWidth : box.clientHeight))
  box.scrollBy({ [sideways ? 'left' : 'top']: /up|left|top/.test(direction) ? -step : step, behavior: 'instant' })
  return { name: box === page ? 'the page' : brief(box), note: `Now at ${Math.round(sideways ? box.scrollLeft : box.scrollTop)} of ${reach(box)} px` }
}

export const scrollWithin = onElement((element, /** @type {Scroll & { selector: string }} */ request) => scrollFirst(lineage(element), request))

/** In an app that fills the window, it is the panel in the middle that scrolls. @param {Scroll} request */
export function scrollPage(request) {
  beginAction()
  const middle = elementAt(innerWidth / 2, innerHeight / 2)
  return scrollFirst(middle ? lineage(middle).toReversed() : [], request)
}

export const elementBox = onElement(async (element) => {
  if (!isVisible(element)) throw new NotYet('is hidden')
  await reveal(element, 'nearest')
  const { x, y, width, height } = element.getBoundingClientRect()
  if (width === 0 || height === 0) throw new NotYet('takes up no room')
  return { box: [x, y, width, height] }
})

/** Where each frame's content starts, in the order of the handles. */
export const frameCorners = () =>
  matches('iframe, frame').map((frame) => {
    handles.push(/** @type {HTMLIFrameElement} */ (frame).contentWindow)
    const { x, y } = frame.getBoundingClientRect()
    return [x + frame.clientLeft, y + frame.clientTop]
  })

export function pageBoxes() {
  // A document that has only begun to load has no element yet.
  const { scrollWidth, scrollHeight } = document.documentElement ?? { scrollWidth: 0, scrollHeight: 0 }
  return {
    viewport: [scrollX, scrollY, innerWidth, innerHeight],
    whole: [0, 0, Math.max(scrollWidth, innerWidth), Math.max(scrollHeight, innerHeight)],
  }
}

/** @type {CSSStyleSheet | null} */
let noTransitions = null

/**
 * A picture of the whole page resizes it for a moment. That would catch a sidebar as it slides back into place.
 * @param {{ isHeld: boolean }} request
 */
export function holdTransitions({ isHeld }) {
  const others = document.adoptedStyleSheets.filter((sheet) => sheet !== noTransitions)
  if (!noTransitions) {
    noTransitions = new CSSStyleSheet()
    noTransitions.replaceSync('*, ::before, ::after { transition-duration: 0s !important; transition-delay: 0s !important }')
  }
  document.adoptedStyleSheets = isHeld ? [...others, noTransitions] : others
}
