// Whether the page meets an acceptance step's expectation.

import { clip, focused, lineage, tidy } from './dom.js'
import { controlBehind, isDisabled, isField, quoted } from './roles.js'
import { isSeen, readable } from './sight.js'
import { describeTarget, subjectsFor } from './targets.js'

/** @typedef {{ whyNot?: string, sighting?: string, targets?: object[] }} Finding */
/** @typedef {{ kind: 'text', pattern: string, flags: string, loose: string | null, within: string | null, typed: string[] }} TextWanted */
/** @typedef {{ kind: 'count', target: string, count: number }} CountWanted */
/** @typedef {{ kind: 'style', target: string, css: Record<string, string> }} StyleWanted */
/** @typedef {{ kind: 'size', target: string, width: number | null, height: number | null }} SizeWanted */
/** @typedef {{ kind: 'place', target: string, relation: string, other: string }} PlaceWanted */
/** @typedef {{ kind: 'state', target: string, value: string | null, flags: Record<string, boolean> }} StateWanted */

/** @param {string} target */
const nothingIs = (target) => ({ whyNot: `nothing on the page is ${quoted(target)}` })

/** A region is often named by its heading, so the heading stands for the section that it opens. @param {Element} element */
const regionOf = (element) => (element.matches('h1, h2, h3, h4, h5, h6, legend, caption') && element.closest('section, article, fieldset, table, dialog, li')) || element

/** @param {TextWanted} wanted @returns {Finding} */
function expectText({ pattern, flags, loose, within, typed }) {
  let wanted
  try {
    wanted = new RegExp(pattern, flags)
  } catch (error) {
    return { whyNot: String(error) }
  }
  const named = within === null ? document.body : subjectsFor(within)[0]
  if (!named) return nothingIs(within ?? '')
  const root = regionOf(named)
  const targets = within === null ? [] : [describeTarget(root, within)]
  const { text, names } = readable(root, wanted, typed)
  const isInDocument = wanted.test(root instanceof HTMLElement ? root.innerText : root.textContent)
  const lines = text.split('\n').map(tidy)
  if (wanted.test(text) || lines.some((line) => wanted.test(line))) return { sighting: isInDocument ? 'text' : 'name', targets }
  if (wanted.test(names)) return { sighting: 'name', targets }
  if (isInDocument) return { sighting: 'hidden', whyNot: 'the text is there, but faded, clipped or off the screen', targets }
  const longer = loose && new RegExp(`\\S*(?:${loose})\\S*`, flags).exec(text)?.[0]
  if (longer) return { sighting: 'nowhere', whyNot: `the page shows ${quoted(clip(tidy(longer), 80))}, and a part of a word or a number doesn't count` }
  return { sighting: 'nowhere', whyNot: within === null ? "the page doesn't show that text" : `it shows ${quoted(clip(tidy(text), 200))}` }
}

/** As red, green, blue and alpha, whichever colour space it is written in. @param {string} colour */
export function channelsOf(colour) {
  const context = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })
  if (!context) return []
  context.fillStyle = colour
  context.fillRect(0, 0, 1, 1)
  return [...context.getImageData(0, 0, 1, 1).data]
}

/** What the browser would compute for `value` beside the element. @param {Element} element @param {string} property @param {string} value */
function computedBeside(element, property, value) {
  const probe = document.createElement('span')
  const fontSize = getComputedStyle(element).fontSize
  probe.style.cssText = `all: unset; display: none; border: 0 solid; outline: 0 solid; font-size: ${fontSize}`
  probe.style.setProperty(property, value)
  const parent = element.parentNode instanceof Document ? element : (element.parentNode ?? element)
  parent.append(probe)
  const computed = getComputedStyle(probe).getPropertyValue(property)
  probe.remove()
  return computed
}

/** @param {Element} element @param {string} property @param {string} value */
function styleMiss(element, property, value) {
  const actual = getComputedStyle(element).getPropertyValue(property).trim()
  if (actual === value) return null
  if (!CSS.supports(property, value)) return `${value} is no value of ${property}`
  const wanted = computedBeside(element, property, value)
  let isSame = actual === wanted
  if (CSS.supports('color', actual) && CSS.supports('color', wanted)) {
    const own = channelsOf(actual)
    isSame = channelsOf(wanted).every((channel, at) => Math.abs(channel - own[at]) <= 1)
  } else if (/^[\d.-]+px$/.test(actual) && /^[\d.-]+px$/.test(wanted)) {
    isSame = Math.abs(parseFloat(actual) - parseFloat(wanted)) < 0.1
  }
  return isSame ? null : `its ${property} is ${actual || 'not set'}`
}

/** @param {DOMRect} own @param {string} relation @param {DOMRect} other */
function isPlaced(own, relation, other) {
  if (relation === 'leftOf') return own.right <= other.left + 1
  if (relation === 'rightOf') return own.left >= other.right - 1
  if (relation === 'above') return own.bottom <= other.top + 1
  if (relation === 'below') return own.top >= other.bottom - 1
  return own.left >= other.left - 1 && own.right <= other.right + 1 && own.top >= other.top - 1 && own.bottom <= other.bottom + 1
}

/** @param {DOMRect} box */
const placeInWords = (box) => `${Math.round(box.width)}×${Math.round(box.height)} px at ${Math.round(box.x)}, ${Math.round(box.y)}`

/** @param {Element} given @param {StateWanted} wanted */
function stateMiss(given, { value, flags }) {
  const element = controlBehind(given) ?? (given instanceof HTMLLabelElement ? (given.control ?? given) : given)
  const active = focused()
  /** @type {Record<string, boolean>} */
  const states = {
    focused: active !== null && lineage(active).includes(element),
    checked: element.matches(':checked, [aria-checked=true], [aria-pressed=true], [aria-selected=true]'),
    disabled: isDisabled(element),
    expanded: element.matches('[aria-expanded=true], details[open], details[open] > summary'),
  }
  for (const [name, isWanted] of Object.entries(flags)) {
    if (states[name] !== isWanted) return `it is ${states[name] ? '' : 'not '}${name}`
  }
  const values = isField(element) ? [element.value] : [element.ariaValueNow ?? tidy(element.textContent)]
  if (element instanceof HTMLSelectElement) values.unshift(tidy(element.selectedOptions[0]?.label))
  if (value === null || values.includes(value)) return null
  return element.matches('[type=password]') ? 'it holds another password' : `its value is ${quoted(clip(values[0], 200))}`
}

/** @param {Element} element @param {{ kind: string, css?: Record<string, string> }} wanted */
function computedOf(element, { css }) {
  if (!css) return isField(element) && element.type !== 'password' ? { value: element.value } : {}
  return Object.fromEntries(Object.keys(css).map((property) => [property, getComputedStyle(element).getPropertyValue(property)]))
}

/** @param {{ expectation: TextWanted | CountWanted | StyleWanted | SizeWanted | PlaceWanted | StateWanted }} request @returns {Finding} */
export function checkExpectation({ expectation: wanted }) {
  if (wanted.kind === 'text') return expectText(wanted)
  const found = subjectsFor(wanted.target).filter((element) => wanted.kind === 'state' || isSeen(element))
  /** @type {object[]} */
  const targets = found.slice(0, 1).map((element) => ({ ...describeTarget(element, wanted.target), computed: computedOf(element, wanted) }))
  if (wanted.kind === 'count') return { targets, whyNot: found.length === wanted.count ? undefined : `${found.length} are visible` }
  if (found.length === 0) return nothingIs(wanted.target)

  const box = found[0].getBoundingClientRect()
  let miss = null
  if (wanted.kind === 'style') {
    const misses = Object.entries(wanted.css).map(([property, value]) => styleMiss(found[0], property, value))
    miss = misses.filter(Boolean).join(', and ')
  } else if (wanted.kind === 'size') {
    const isOff = Math.abs(box.width - (wanted.width ?? box.width)) > 1 || Math.abs(box.height - (wanted.height ?? box.height)) > 1
    if (isOff) miss = `it is ${placeInWords(box)}`
  } else if (wanted.kind === 'place') {
    const named = subjectsFor(wanted.other).find((element) => element !== found[0] && isSeen(element))
    if (!named) return nothingIs(wanted.other)
    const other = wanted.relation === 'inside' ? regionOf(named) : named
    targets.push(describeTarget(other, wanted.other))
    const otherBox = other.getBoundingClientRect()
    if (!isPlaced(box, wanted.relation, otherBox)) miss = `it is ${placeInWords(box)}, and the other is ${placeInWords(otherBox)}`
  } else {
    miss = stateMiss(found[0], wanted)
  }
  return { targets, whyNot: miss || undefined }
}
