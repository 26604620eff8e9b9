// Finding an element by the words that a person would use for it.

import { drawnChildren, isVisible, tidy } from './dom.js'
import { Refusal, matches, refOf } from './refs.js'
import { CONTROL_ROLES, givenName, lastName, roleOf } from './roles.js'
import { drawnElements, isSeen } from './sight.js'

const TYPED_ROLES = ['textbox', 'searchbox', 'combobox', 'listbox', 'spinbutton', 'slider']
const MENU_WORDS = ['sidebar', 'navigation', 'main menu', 'menu', '菜单']

/** @typedef {'any' | 'typing' | 'upload' | 'option' | 'menu'} Purpose */

/** @param {Node} node @returns {string} */
function spokenText(node) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : ''
  if (node.ariaHidden === 'true' || !isVisible(node)) return ''
  const inner = [...drawnChildren(node)].map((child) => (child instanceof Element && givenName(child)) || spokenText(child)).join('')
  return getComputedStyle(node).display === 'inline' ? inner : ` ${inner} `
}

/** @param {Element} control */
export function nameOf(control) {
  const isNamedByContent = !control.matches('select, textarea, [role=textbox], [contenteditable]')
  return givenName(control) || (isNamedByContent ? tidy(spokenText(control)) : '') || lastName(control)
}

/** @param {string} text */
const comparable = (text) =>
  tidy(text.toLowerCase().replace(/[’‘]/g, "'").replace(/[“”]/g, '"').replaceAll('…', '...').replaceAll('*', ' '))

/** 0 for the very name, 1 if it starts with the words, 2 if it holds them, and else Infinity. @param {string} name @param {string} words */
function nearness(name, words) {
  for (let at = name.indexOf(words); at >= 0 && words; at = name.indexOf(words, at + 1)) {
    const isJoined = /[a-z0-9]/.test((name[at - 1] ?? '') + (name[at + words.length] ?? ''))
    if (isJoined) continue
    if (name === words) return 0
    return at === 0 ? 1 : 2
  }
  return Infinity
}

/** @param {Element[]} candidates @param {(element: Element) => string} nameFor @param {string} words */
function nearest(candidates, nameFor, words) {
  const rated = candidates.map((element) => ({ element, rank: nearness(comparable(nameFor(element)), words) }))
  const rank = rated.reduce((best, one) => Math.min(best, one.rank), Infinity)
  return { rank, found: rank === Infinity ? [] : rated.filter((one) => one.rank === rank).map((one) => one.element) }
}

/** The innermost elements that show the words. @param {Element[]} all @param {string} words */
function byText(all, words) {
  const squeezed = words.replaceAll(' ', '')
  const holding = new Set(all.filter((element) => comparable(element.textContent).replaceAll(' ', '').includes(squeezed)))
  const shown = [...holding].filter((element) => ![...element.children].some((child) => holding.has(child)) && isSeen(element))
  const images = all.filter((element) => element.matches('img[alt], [aria-label]') && isSeen(element))
  const textOf = (/** @type {Element} */ element) => (element instanceof HTMLElement ? element.innerText : element.textContent)
  const text = nearest(shown, textOf, words)
  const named = nearest(images, givenName, words)
  return text.rank <= named.rank ? text : named
}

/** A custom select often has only its value for a name, and its label beside it. @param {Element[]} labels @param {Element[]} fields */
function fieldsBeside(labels, fields) {
  return labels.flatMap((label) => {
    for (let outer = label.parentElement; outer; outer = outer.parentElement) {
      const inside = fields.filter((field) => outer?.contains(field))
      if (inside.length > 0) return inside.length === 1 ? inside : []
    }
    return []
  })
}

/** The likeliest first. @param {string} target @param {Purpose} purpose @returns {Element[]} */
export function elementsFor(target, purpose) {
  if (target.startsWith('css=')) return matches(target.slice('css='.length)).filter((one) => purpose === 'upload' || isVisible(one))
  const words = comparable(target)
  const all = drawnElements().filter(isVisible)
  const controls = all.filter((element) => CONTROL_ROLES.has(roleOf(element)))
  if (purpose === 'menu') {
    const closed = controls.filter((control) => roleOf(control) === 'button' && control.ariaExpanded !== 'true')
    return MENU_WORDS.flatMap((word) => closed.filter((control) => comparable(nameOf(control)).includes(word)))
  }
  if (purpose === 'option') return nearest(controls.filter((control) => /option|menuitem/.test(roleOf(control))), nameOf, words).found
  if (purpose === 'typing') {
    const fields = controls.filter((control) => TYPED_ROLES.includes(roleOf(control)) || control.ariaHasPopup === 'listbox')
    const named = [nameOf, lastName].map((nameFor) => nearest(fields, nameFor, words).found).find((found) => found.length > 0)
    return named ?? fieldsBeside(byText(all, words).found, fields.filter((field) => !givenName(field) && !field.matches('input, textarea')))
  }
  const byName = nearest(controls, nameOf, words)
  const text = byText(all, words)
  if (text.rank < byName.rank && !text.found.every((element) => byName.found.some((control) => control.contains(element)))) {
    // For a click, a button whose name starts with the words is meant sooner than a heading that is just those words.
    return [...byName.found, ...text.found]
  }
  // A form's button is meant rather than the link of the same name that leads to the form.
  return byName.found.toSorted((a, b) => Number(roleOf(b) === 'button') - Number(roleOf(a) === 'button'))
}

/** For an expectation, where the very text counts for more than a control that only starts with it. @param {string} target */
export function subjectsFor(target) {
  const found = elementsFor(target, 'any')
  const words = comparable(target)
  const exact = found.filter((element) => comparable(nameOf(element)) === words)
  return exact.length > 0 ? exact : found
}

/** @param {Element} element @param {string} target */
export function describeTarget(element, target) {
  const role = !target.startsWith('css=') && CONTROL_ROLES.has(roleOf(element)) ? roleOf(element) : ''
  const name = nameOf(element)
  const first = role ? drawnElements().find((other) => roleOf(other) === role && isVisible(other) && nameOf(other) === name) : element
  const isInput = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement
  const isEditable = isInput ? !element.readOnly : element instanceof HTMLElement && element.isContentEditable
  return { reference: refOf(element), role, name, tag: element.localName, isEditable, isLater: first !== element }
}

/** @param {{ target: string, purpose: Purpose }} request */
export function findTarget({ target, purpose }) {
  if (target.trim() === 'css=') throw new Refusal('css= needs a selector')
  return elementsFor(target, purpose).slice(0, 3).map((element) => describeTarget(element, target))
}
