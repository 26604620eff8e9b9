// What is wrong with a page that shows no error.

import { nextFrame } from './activity.js'
import { clip, isVisible, lineage } from './dom.js'
import { refOf } from './refs.js'
import { brief } from './roles.js'

const MOST_NAMED = 5

/** @param {Element} element */
const pointedAt = (element) => `${brief(element)} ${refOf(element)}`

/** Null where the browser doesn't measure it. @param {string} type */
function measured(type) {
  if (!PerformanceObserver.supportedEntryTypes.includes(type)) return null
  const observer = new PerformanceObserver(() => {})
  observer.observe({ type, buffered: true })
  const entries = observer.takeRecords()
  observer.disconnect()
  return entries
}

/** The worst burst of shifts, each under a second apart and all within five. */
function layoutShift() {
  const shifts = /** @type {(PerformanceEntry & { value: number, hadRecentInput: boolean })[] | null} */ (measured('layout-shift'))
  if (!shifts) return null
  let [worst, burst, began, last] = [0, 0, -Infinity, -Infinity]
  for (const { startTime, value } of shifts.filter((shift) => !shift.hadRecentInput)) {
    if (startTime - last > 1000 || startTime - began > 5000) [burst, began] = [0, startTime]
    burst += value
    last = startTime
    worst = Math.max(worst, burst)
  }
  return worst
}

export function overflow() {
  const { scrollWidth, clientWidth } = document.documentElement
  const sticksOut = (/** @type {Element} */ element) =>
    element.getBoundingClientRect().right + scrollX > clientWidth + 1 ||
    (element.scrollWidth > element.clientWidth + 1 && element.children.length === 0 && getComputedStyle(element).overflowX === 'visible')
  const isClipped = (/** @type {Element} */ element) =>
    lineage(element).slice(1, -2).some((outer) => getComputedStyle(outer).overflowX !== 'visible')
  const all = scrollWidth > clientWidth ? [...document.querySelectorAll('body *')].filter(sticksOut) : []
  const outermost = all.filter((one) => !(one.parentElement && one.parentElement !== document.body && sticksOut(one.parentElement)))
  return { overflowPx: Math.max(scrollWidth - clientWidth, 0), outermost: outermost.filter((one) => !isClipped(one)) }
}

export async function measure() {
  await nextFrame()
  const broken = [...document.images].filter((image) => image.complete && image.naturalWidth === 0 && image.getAttribute('src') && isVisible(image))
  const { overflowPx, outermost } = overflow()
  return {
    overflowPx,
    overflowing: outermost.slice(0, MOST_NAMED).map(pointedAt),
    brokenImages: broken.slice(0, 20).map((image) => `${clip(image.currentSrc || image.src, 200)} ${refOf(image)}`),
    lcpMs: measured('largest-contentful-paint')?.at(-1)?.startTime ?? null,
    cls: layoutShift(),
  }
}

/**
 * @typedef {{ element?: Element, html: string, failureSummary?: string }} AxeNode
 * @typedef {{ id: string, impact: string | null, help: string, nodes: AxeNode[] }} AxeViolation
 * @typedef {{ run(context: object, options: object): Promise<{ violations: AxeViolation[] }> }} Axe
 */

/** Null until axe-core is in the page. */
export async function accessibility() {
  const axe = /** @type {Axe | undefined} */ (Reflect.get(window, Symbol.for('mcp-web.axe')))
  if (!axe) return null
  const options = { resultTypes: ['violations'], elementRef: true, iframes: false, preload: false, selectors: false }
  const { violations } = await axe.run({ exclude: ['nextjs-portal', 'vite-error-overlay'] }, options)
  return violations.map(({ id, impact, help, nodes }) => ({
    rule: id,
    impact: impact ?? 'minor',
    help,
    count: nodes.length,
    elements: nodes.slice(0, MOST_NAMED).map(({ element, html }) => `${clip(html.replace(/\s+/g, ' '), 120)}${element ? ` ${refOf(element)}` : ''}`),
  }))
}
