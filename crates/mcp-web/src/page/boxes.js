// Each element that draws something, with its place and its look, so that two versions of a page can be compared.

import { clip, drawnChildren, lineage, tidy } from './dom.js'
import { channelsOf } from './expect.js'
import { componentOf } from './origin.js'
import { CONTROL_ROLES, givenName, isField, lastName, roleOf } from './roles.js'
import { isSeen, ownTexts } from './sight.js'

const MOST_BOXES = 5000
const TEXT_STYLES = ['color', 'font-size', 'font-weight', 'font-style', 'font-family', 'text-decoration-line', 'text-transform']
const NO_COLOUR = 'rgba(0, 0, 0, 0)'

/** @type {Map<string, string>} */
const hexOfColour = new Map()

/** One spelling for each colour, so that a change of notation is no difference. @param {string} colour */
function inHex(colour) {
  if (!hexOfColour.has(colour)) {
    const digits = channelsOf(colour).map((channel) => channel.toString(16).padStart(2, '0'))
    hexOfColour.set(colour, `#${digits.join('').replace(/(?<=^.{6})ff$/, '')}`)
  }
  return hexOfColour.get(colour) ?? colour
}

/** Its ground, border and shadow, as far as it has any. @param {CSSStyleDeclaration} style */
function paintOf(style) {
  /** @type {Record<string, string>} */
  const paint = {}
  if (style.backgroundColor !== NO_COLOUR) paint['background-color'] = inHex(style.backgroundColor)
  if (style.boxShadow !== 'none') paint['box-shadow'] = clip(style.boxShadow, 300)
  const side = ['top', 'bottom', 'left', 'right'].find((one) => style.getPropertyValue(`border-${one}-width`) !== '0px')
  if (side) paint.border = `${style.borderWidth} ${inHex(style.getPropertyValue(`border-${side}-color`))}`
  if (Object.keys(paint).length > 0 && style.borderRadius !== '0px') paint['border-radius'] = style.borderRadius
  return paint
}

/** @param {Element} element @param {string} role */
function kindOf(element, role) {
  if (/^h\d$/.test(role)) return 'heading'
  if (isField(element) && role !== 'button') return 'field'
  if (CONTROL_ROLES.has(role) || role === 'image' || role === 'canvas') return role
  return ownTexts(element).length > 0 ? 'text' : 'box'
}

/** @param {Element} element @param {string} kind */
function contentOf(element, kind) {
  if (kind === 'field' || kind === 'image') return givenName(element) || lastName(element)
  return tidy([...drawnChildren(element)].map((node) => (node instanceof Text ? node.data : node instanceof Element ? ' ' : '')).join(''))
}

/** @param {Element} element @param {DOMRect} box */
function isOutOfView(element, box) {
  return lineage(element).slice(1, -2).some((outer) => {
    if (outer.scrollHeight <= outer.clientHeight + 1 && outer.scrollWidth <= outer.clientWidth + 1) return false
    const frame = outer.getBoundingClientRect()
    return getComputedStyle(outer).overflow !== 'visible' && (box.top >= frame.bottom || box.left >= frame.right)
  })
}

/** @param {Element[]} elements */
export function boxesOf(elements) {
  const boxes = []
  for (const element of elements) {
    if (boxes.length === MOST_BOXES) break
    const computed = getComputedStyle(element)
    const kind = kindOf(element, roleOf(element))
    const style = paintOf(computed)
    const box = element.getBoundingClientRect()
    const drawsNothing = kind === 'box' && Object.keys(style).length === 0
    if (drawsNothing || box.width === 0 || box.height === 0 || !isSeen(element, box)) continue
    const text = clip(contentOf(element, kind), 400)
    for (const property of text && kind !== 'image' ? TEXT_STYLES : []) style[property] = computed.getPropertyValue(property)
    if (style.color) style.color = inHex(style.color)
    if (computed.opacity !== '1') style.opacity = computed.opacity
    const area = [box.x + scrollX, box.y + scrollY, box.width, box.height].map(Math.round)
    boxes.push({ kind, text, component: componentOf(element), area, isOutOfView: isOutOfView(element, box), style })
  }
  return boxes
}
