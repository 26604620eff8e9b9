// What is plainly wrong on the screen, though no error is thrown.

import { reaches } from './actions.js'
import { overflow } from './audit.js'
import { hasStockColours } from './cascade.js'
import { clip, elementAt, lineage, tidy } from './dom.js'
import { sourcesOf } from './origin.js'
import { brief, isDisabled, quoted } from './roles.js'
import { DEV_TOOLS, boxOfText, isSeen, ownTexts } from './sight.js'

const MOST_FAULTS_OF_A_RULE = 200
const MOST_CONTROLS = 300
const MOST_SOURCES = 8
/** Such a class tells one item of a menu from the others only for now. */
const STATE_CLASS = /(^|[-_])(active|selected|current|open|opened|checked|expanded|focused)$/
/** Below this ratio of contrast, text is not merely faint. */
const UNREADABLE_CONTRAST = 1.5

const STRAY_VALUE = /(?:\S+\s+)?\S*(?:\bNaN(?![a-z]{3})|\bundefined\b|\[object \w+\]|\bInvalid Date\b)\S*(?:\s+\S+)?/
const KEY_LIKE = /^[a-zA-Z][\w-]*(?:[.:_][\w-]+)+$|^[a-z]+(?:[A-Z][a-z]+)+$/
const CLICKED = 'a[href], button, input:not([type=hidden]), select, textarea, summary, [role=button], [role=tab], [role=link]'
const MODAL = 'dialog:modal, [aria-modal=true], [role=dialog], [role=alertdialog]'

/** @param {Element} element @param {string} rule @param {string} message */
function faultOf(element, rule, message, evidence = '', amount = 0) {
  const path = lineage(element).map((one) => `${one.localName}${[...(one.parentNode?.children ?? [])].indexOf(one)}`)
  return {
    rule,
    message,
    evidence,
    amount: Math.round(amount),
    element: brief(element),
    path: path.join('<'),
    // A class that a tool has made up changes with each edit of its file.
    signature: [element.localName, ...[...element.classList].filter((name) => !STATE_CLASS.test(name))].join('.').replace(/[-_][a-z0-9]*\d[a-z0-9]{3,}/gi, ''),
    isInRow: element.closest('li, tr, [role=row], [role=listitem], ul > *, ol > *') !== null,
    hasStockColours: false,
    sources: sourcesOf(element).slice(0, MOST_SOURCES),
  }
}

/** @typedef {ReturnType<typeof faultOf>} Fault */

/** @param {Element} element @returns {Fault[]} */
export function textFaults(element) {
  const texts = ownTexts(element)
  const isInput = element instanceof HTMLInputElement && element.type !== 'password'
  const text = tidy(isInput ? element.value || element.placeholder : [...element.childNodes].map((node) => node.nodeType === Node.TEXT_NODE ? node.nodeValue : node.nodeType === Node.ELEMENT_NODE ? ' ' : '').join(''))
  if (!text || element.closest('code, pre, kbd, samp, textarea')) return []
  const box = texts.length > 0 ? boxOfText(texts[0]) : element.getBoundingClientRect()
  const stray = STRAY_VALUE.exec(text)?.[0]
  const found = []
  if (stray) found.push(faultOf(element, 'stray-value', `The page shows ${quoted(text.length <= 80 ? text : clip(stray, 80))}`, stray))
  else if (KEY_LIKE.test(text)) found.push(faultOf(element, 'key-like', `The page shows the translation key ${quoted(text)}`, text))
  found.push(...texts.map((node) => cutOff(element, node)).filter((fault) => fault !== null).slice(0, 1))
  return found.length > 0 && box.width > 0 && isSeen(element, box) ? found : []
}

/** Text that shows only in part, with no ellipsis and no way to scroll to the rest. @param {Element} element @param {Node} text */
function cutOff(element, text) {
  const box = boxOfText(text)
  let position = 'static'
  let scrollsX = false
  let scrollsY = false
  for (const outer of lineage(element)) {
    if (outer === document.body || position === 'fixed' || !(outer instanceof HTMLElement)) break
    const style = getComputedStyle(outer)
    const isMeant = style.textOverflow === 'ellipsis' || style.webkitLineClamp !== 'none' || style.maskImage !== 'none'
    // A slide or a ticker is moved through its frame on purpose.
    const isMoved = style.animationName !== 'none' || outer.ariaRoleDescription !== null || /slide|carousel|swiper|marquee/.test(outer.className)
    if (isMeant || isMoved) break
    scrollsX ||= /auto|scroll/.test(style.overflowX)
    scrollsY ||= /auto|scroll/.test(style.overflowY)
    if (scrollsX && scrollsY) break
    if (position === 'absolute' && style.position === 'static') continue
    position = style.position
    if (style.overflow === 'visible' || /^(inline|contents)$/.test(style.display)) continue
    const frame = outer.getBoundingClientRect()
    const width = scrollsX ? box.width : Math.min(box.right, frame.right) - Math.max(box.left, frame.left)
    const height = scrollsY ? box.height : Math.min(box.bottom, frame.bottom) - Math.max(box.top, frame.top)
    if (width <= 2 || height <= 2) break
    // A line's box is taller than its letters, so a tight frame may take some of it.
    const slack = parseFloat(getComputedStyle(element).fontSize) * 0.4
    const lost = Math.max(style.overflowX === 'visible' ? 0 : box.width - width, style.overflowY === 'visible' ? 0 : box.height - height)
    if (lost > slack) return faultOf(element, 'cut-off', `The text ${quoted(clip(tidy(text.nodeValue), 60))} is cut off`)
  }
  return null
}

/** What takes every click that is meant for the control, if anything does. @param {Element} control */
function coverOf(control) {
  let cover = null
  for (const box of control.getClientRects()) {
    for (const share of [0.5, 0.15, 0.85]) {
      const hit = elementAt(box.left + box.width * share, box.top + box.height * share)
      // Its own parent is hit where it is clipped, and a sibling where it is drawn by another element.
      const isOwnPart = hit !== null && (hit.contains(control) || (control.matches('input, select') && hit.closest('label') !== null))
      if (reaches(hit, control) || isOwnPart || hit?.closest(DEV_TOOLS)) return null
      cover ??= hit
    }
  }
  return cover
}

/** @param {Element[]} elements @returns {Fault[]} */
function coveredControls(elements) {
  const modal = [...document.querySelectorAll(MODAL)].findLast((dialog) => isSeen(dialog))
  const isUsable = (/** @type {Element} */ control) => {
    const box = control.getBoundingClientRect()
    if (box.width < 4 || box.height < 4 || isDisabled(control) || control.closest('[inert], [aria-hidden=true]')) return false
    return (!modal || modal.contains(control)) && getComputedStyle(control).pointerEvents !== 'none' && isSeen(control, box)
  }
  const controls = elements.filter((element) => element.matches(CLICKED)).slice(0, MOST_CONTROLS).filter(isUsable)
  const scrolled = new Map(elements.concat(document.documentElement).filter((one) => one.scrollHeight > one.clientHeight || one.scrollWidth > one.clientWidth).map((one) => [one, [one.scrollLeft, one.scrollTop]]))
  const found = []
  for (const control of controls) {
    const box = control.getBoundingClientRect()
    const isInView = box.top >= 0 && box.bottom <= innerHeight && box.left >= 0 && box.right <= innerWidth
    if (isInView && !coverOf(control)) continue
    // A bar that sticks to an edge covers a control only until it is scrolled to.
    control.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' })
    const cover = coverOf(control)
    if (!cover || isFaceOf(cover, control)) continue
    found.push(faultOf(cover, 'covered', `The ${brief(control)} is covered by ${briefTag(cover)}, so it can't be clicked`, brief(control)))
  }
  for (const [element, [left, top]] of scrolled) element.scrollTo({ left, top, behavior: 'instant' })
  return found
}

/** Whether it is drawn in a native control's place. A select's face shows its value. @param {Element} cover @param {Element} control */
function isFaceOf(cover, control) {
  const mayHaveFace = control.matches('input:not([type=submit], [type=button], [type=reset])') || (control.matches('select') && tidy(cover.textContent) !== '')
  const isAsSmall = cover.getBoundingClientRect().height < control.getBoundingClientRect().height * 2
  return mayHaveFace && isAsSmall && cover.parentElement === control.parentElement
}

/** @param {Element} element */
const briefTag = (element) => `<${element.localName}${element.getAttribute('class') ? ` class=${quoted(clip(element.getAttribute('class') ?? '', 60))}` : ''}>`

/** In an app that fills the window, it is the main panel that scrolls, and not the page. @param {Element[]} elements @returns {Fault[]} */
function overflowFaults(elements) {
  const { overflowPx, outermost } = overflow()
  if (overflowPx > 1) {
    const blamed = outermost[0] ?? document.body
    return [faultOf(blamed, 'overflow', `The page is ${overflowPx} px wider than the screen, because of ${briefTag(blamed)}`, '', overflowPx)]
  }
  const main = document.querySelector('main, [role=main]')
  const panel = elements.find((one) => one.contains(main) && one.scrollWidth > one.clientWidth + 1 && /auto|scroll/.test(getComputedStyle(one).overflowX))
  if (!panel) return []
  const excess = panel.scrollWidth - panel.clientWidth
  const edge = panel.getBoundingClientRect().right + 1
  const blamed = elements.find((one) => panel.contains(one) && one.getBoundingClientRect().right > edge) ?? panel
  return [faultOf(blamed, 'overflow', `The main panel is ${excess} px too wide for the screen, because of ${briefTag(blamed)}`, '', excess)]
}

/** @param {Element[]} elements those to look at @param {Element[]} all @returns {Fault[]} */
export function layoutFaults(elements, all) {
  const images = elements.filter((element) => element instanceof HTMLImageElement)
  const broken = images.filter((image) => image.complete && image.naturalWidth === 0 && image.getAttribute('src') && isSeen(image))
  return [
    ...elements.flatMap(textFaults).slice(0, MOST_FAULTS_OF_A_RULE),
    ...broken.slice(0, MOST_FAULTS_OF_A_RULE).map((image) => {
      const address = clip(image.currentSrc || image.src, 500)
      return faultOf(image, 'broken-image', `The image ${address} doesn't load`, address)
    }),
    ...overflowFaults(all),
    ...coveredControls(elements),
  ]
}

/**
 * @typedef {{ fgColor?: string, bgColor?: string, contrastRatio?: number, messageKey?: string }} Contrast
 * @typedef {{ element?: Element, impact: string | null, any: { data: Contrast | null }[] }} RuleNode
 * @typedef {{ id: string, help: string, nodes: RuleNode[] }} RuleResult
 * @typedef {{ id: string, impact?: string, enabled: boolean, tags: string[] }} Rule
 * @typedef {{ _audit: { rules: Rule[] }, run(context: object, options: object): Promise<Record<'violations' | 'incomplete', RuleResult[]>> }} AxeCore
 */

/**
 * On a ground that is nearly white or black, each of Tailwind's palettes has one shade that is sure to be readable.
 * @param {Element} element @param {string} [ground]
 */
function betterShade(element, ground = '') {
  const channels = [1, 3, 5].map((at) => parseInt(ground.slice(at, at + 2), 16))
  const classes = lineage(element).flatMap((one) => [...one.classList])
  const found = classes.map((name) => /^(text-[a-z]+)-(\d+)$/.exec(name)).find((match) => match !== null)
  if (!found) return ''
  const [name, palette, shade] = found
  if (Math.min(...channels) >= 0xf0 && Number(shade) < 700) return `. Replace ${name} with ${palette}-700`
  // Beside a class for the dark scheme, it is that one which sets the colour.
  const isForBothSchemes = !classes.some((other) => other.startsWith('dark:text-'))
  return Math.max(...channels) <= 0x30 && Number(shade) > 300 && isForBothSchemes ? `. Replace ${name} with ${palette}-300` : ''
}

/**
 * `stock` holds, by colours and classes, whether they are a package's own. It is null if that isn't asked.
 * @param {RuleResult} result @param {RuleNode} node @param {boolean} isCertain @param {Map<string, boolean> | null} stock
 * @returns {Fault[]}
 */
function axeFault({ id, help }, { element, impact, any }, isCertain, stock) {
  if (!element) return []
  if (id !== 'color-contrast') {
    const isGrave = isCertain && (impact === 'serious' || impact === 'critical')
    return isGrave ? [faultOf(element, id, `${help} [${id}]: ${brief(element).includes('"') ? brief(element) : briefTag(element)}`)] : []
  }
  const { fgColor, bgColor, contrastRatio, messageKey } = any[0]?.data ?? {}
  const text = quoted(clip(tidy(element.textContent), 60))
  const colours = `${fgColor} on ${bgColor}`
  // Axe leaves text of exactly its ground's colour, and very short text, for a person to judge.
  if (messageKey === 'equalRatio' || (contrastRatio && contrastRatio < UNREADABLE_CONTRAST && /[\p{L}\p{N}]/u.test(text))) {
    return [faultOf(element, 'unreadable', `The text ${text} can't be read against its ground: ${colours}`, colours)]
  }
  // The pointer rests where it last clicked, and many designs lighten what is under it.
  if (!isCertain || (element.closest(CLICKED) ?? element).matches(':hover')) return []
  const fault = faultOf(element, id, `The text ${text} has too little contrast, ${contrastRatio} to 1: ${colours}${betterShade(element, bgColor)} [${id}]`, colours)
  if (stock) {
    const look = `${colours} ${fault.signature} ${element.parentElement?.className}`
    fault.hasStockColours = stock.get(look) ?? hasStockColours(element, bgColor === '#ffffff')
    stock.set(look, fault.hasStockColours)
  }
  return [fault]
}

/** Null until axe-core is in the page. @param {Element[] | null} roots @param {string[] | null} wanted the rules @param {boolean} locates */
export async function axeFaults(roots, wanted, locates) {
  const axe = /** @type {AxeCore | undefined} */ (Reflect.get(window, Symbol.for('mcp-web.axe')))
  if (!axe) return null
  const isUsual = (/** @type {Rule} */ rule) => rule.enabled && !rule.tags.some((tag) => /experimental|deprecated/.test(tag))
  const rules = axe._audit.rules.filter((rule) => (wanted ? wanted.includes(rule.id) : isUsual(rule) && !/minor|moderate/.test(rule.impact ?? '')))
  if (rules.length === 0 || roots?.length === 0) return []

  // Axe takes a page with no ground of its own to be white, which in the dark scheme it is not.
  const root = document.documentElement
  const isClear = [root, document.body].every((one) => one && getComputedStyle(one).backgroundColor === 'rgba(0, 0, 0, 0)')
  const ground = new CSSStyleSheet()
  ground.replaceSync(':root { background-color: Canvas !important; transition: none !important }')
  if (isClear) document.adoptedStyleSheets = [...document.adoptedStyleSheets, ground]
  try {
    const runOnly = { type: 'rule', values: rules.map((rule) => rule.id) }
    const options = { runOnly, resultTypes: ['violations', 'incomplete'], elementRef: true, iframes: false, preload: false, selectors: false }
    const { violations, incomplete } = await axe.run({ include: roots ?? [root], exclude: [DEV_TOOLS] }, options)
    const stock = locates ? new Map() : null
    const faultsIn = (/** @type {RuleResult[]} */ results, /** @type {boolean} */ isCertain) =>
      results.flatMap((result) => result.nodes.slice(0, MOST_FAULTS_OF_A_RULE).flatMap((node) => axeFault(result, node, isCertain, stock)))
    return [...faultsIn(violations, true), ...faultsIn(incomplete, false)]
  } finally {
    if (isClear) document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => sheet !== ground)
  }
}
