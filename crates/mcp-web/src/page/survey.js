// All that `verify` wants to know of a page, in a few calls.

import { nextFrame, startTimer } from './activity.js'
import { boxesOf } from './boxes.js'
import { clip, lineage, tidy } from './dom.js'
import { axeFaults, layoutFaults, textFaults } from './faults.js'
import { newlyShown, openersAmong, reworded } from './openers.js'
import { overlay } from './overlay.js'
import { DEV_TOOLS, SHARED_PART, drawnElements, isSeen, ownTexts, ownWords } from './sight.js'

const MOST_LINKS = 1000
/** A page with less text than this, beside a spinner, has not loaded yet. */
const LEAST_CONTENT = 40
const STILL_MS = 120
const LONGEST_DRAWING_MS = 3000
const SPINNER = '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:indeterminate, [class*=spin], [class*=skeleton], [class*=loader]'
const LOADING_WORDS = /\bloading\b|please wait|加载中/i
const LARGEST_SPINNER_PX = 100
/** A spinner that has this share of the screen to itself stands in for the page's content. */
const LEAST_PANEL_SHARE = 0.25
/** How a store that is saved as JSON holds the theme. */
const LIGHT_FIELD = /("\w*(?:theme|mode|scheme|appearance)":)"light"/gi
const DARK_FLAG = /("(?:is)?dark(?:mode|theme)?":)false/gi

let hasAskedForScheme = false

export function watchMediaQueries() {
  const ask = window.matchMedia.bind(window)
  window.matchMedia = (query) => {
    hasAskedForScheme ||= String(query).includes('prefers-color-scheme')
    return ask(query)
  }
}

/** @param {CSSRuleList} rules @returns {boolean} */
function mentionsDarkScheme(rules) {
  for (const rule of rules) {
    if (rule instanceof CSSMediaRule && rule.conditionText.includes('prefers-color-scheme')) return true
    const inner = rule instanceof CSSImportRule ? rule.styleSheet : rule
    if (inner && 'cssRules' in inner && mentionsDarkScheme(/** @type {CSSRuleList} */ (inner.cssRules))) return true
  }
  return false
}

function hasDarkScheme() {
  const declared = getComputedStyle(document.documentElement).colorScheme + (document.querySelector('meta[name=color-scheme]')?.getAttribute('content') ?? '')
  if (hasAskedForScheme || (declared.includes('dark') && declared.includes('light'))) return true
  return [...document.styleSheets].some((sheet) => {
    try {
      return sheet.media.mediaText.includes('prefers-color-scheme') || mentionsDarkScheme(sheet.cssRules)
    } catch {
      // Another origin's stylesheet can't be read.
      return false
    }
  })
}

/** An app with a switch of its own saves the user's choice, and may never ask the browser. */
function darkSettings() {
  if (origin === 'null') return []
  const settings = []
  for (const [name, value] of Object.entries(localStorage)) {
    const isTheme = /theme|mode|scheme|appearance/i.test(name) && /^"?light"?$/.test(value)
    let dark = isTheme ? value.replace('light', 'dark') : value.replace(DARK_FLAG, '$1true')
    // Beside such a flag, a theme is one of several palettes, and none may be named "dark".
    if (dark === value) dark = value.replace(LIGHT_FIELD, '$1"dark"')
    if (dark !== value) settings.push({ name, value: dark })
  }
  return settings
}

/** @param {Element} spinner */
function fillsPanel(spinner) {
  const { width, height } = spinner.getBoundingClientRect()
  if (Math.max(width, height) > LARGEST_SPINNER_PX || width === 0 || spinner.closest(`button, input, ${DEV_TOOLS}`) || !isSeen(spinner)) return false
  for (const outer of lineage(spinner)) {
    if (!(outer instanceof HTMLElement)) continue
    const text = tidy(outer.innerText)
    const saysMore = text !== '' && !(text.length < LEAST_CONTENT && LOADING_WORDS.test(text))
    if (saysMore || outer.querySelector('img, canvas, video, iframe, input, button')) return false
    if (outer.offsetWidth * outer.offsetHeight >= innerWidth * innerHeight * LEAST_PANEL_SHARE) return true
  }
  return false
}

/** Whether the page is blank or still loading, and what error covers it. */
export function readiness() {
  const elements = drawnElements()
  const shows = (/** @type {Element} */ element) =>
    (ownTexts(element).length > 0 || element.matches('img, svg, canvas, video, iframe, input, button, select, textarea')) &&
    element.getBoundingClientRect().height > 0 &&
    element.checkVisibility({ visibilityProperty: true })
  const main = document.querySelector('main, [role=main]') ?? document.body
  let text = ''
  // Where nothing marks the main part, it is what the layout leaves.
  if (main === document.body) {
    const own = elements.filter((element) => !element.closest(SHARED_PART) && element.checkVisibility({ visibilityProperty: true }))
    text = tidy(own.flatMap(ownTexts).map((node) => node.nodeValue).join(' '))
  } else if (main instanceof HTMLElement) {
    text = tidy(main.innerText)
  }
  const isEndless = (/** @type {Animation} */ { effect }) =>
    effect instanceof KeyframeEffect && effect.getComputedTiming().endTime === Infinity && main?.contains(effect.target)
  const spins = () => [...(main?.querySelectorAll(SPINNER) ?? [])].some((one) => isSeen(one)) || (!text && document.getAnimations().some(isEndless))
  const isLoading = text.length < LEAST_CONTENT && (LOADING_WORDS.test(text) || spins())
  const isBlank = !elements.some(shows)
  const isMainEmpty = main !== document.body && !drawnElements(main).some(shows) && !main.matches(':has(main), [inert]') && main.checkVisibility()
  const isPanelLoading = [...document.querySelectorAll(SPINNER)].some(fillsPanel)
  return { isBlank, isMainEmpty, isLoading, isPanelLoading, overlay: overlay() }
}

let isAtRest = false
// An app that heard a screenshot's resize would fold its sidebar as if it were on a phone.
// A window's listeners run in the order in which they were added, so this one is added before the page's own.
addEventListener('resize', (event) => isAtRest && event.isTrusted && event.stopImmediatePropagation())

const PLAIN_RULES = `
  * { caret-color: transparent !important; scroll-behavior: auto !important }
  ${DEV_TOOLS} { visibility: hidden !important; opacity: 0 !important }
  :is(${DEV_TOOLS}):not(nextjs-portal, vite-error-overlay) { display: none !important }`
/** A screenshot of the whole page resizes it for a moment, which starts an animation again in whatever that hides. */
const STILL_RULE = '*, ::before, ::after { animation-duration: 0s !important; animation-delay: 0s !important; animation-iteration-count: 1 !important }'

/** A new sheet has the browser style every element again, so each is added only once. @param {string} rules */
function addSheet(rules) {
  const sheet = new CSSStyleSheet()
  sheet.replaceSync(rules)
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet]
}

let isPlain = false

/** A development tool's panel would count as the page's own text, and may name the path that the page is at. */
function makePlain() {
  if (!isPlain) addSheet(PLAIN_RULES)
  isPlain = true
}

/** Ends each animation, and loads what waits to be scrolled to, so that two visits look the same. */
export async function comeToRest() {
  makePlain()
  // A framework that is still hydrating leaves no idle time, and would complain of an attribute that it didn't render.
  await new Promise((resolve) => ('requestIdleCallback' in window ? requestIdleCallback(resolve, { timeout: LONGEST_DRAWING_MS }) : resolve(null)))
  const lazy = [...document.images].filter((image) => image.loading === 'lazy')
  for (const image of lazy) image.loading = 'eager'
  await Promise.resolve()
  for (const image of lazy) image.loading = 'lazy'
  for (const video of document.querySelectorAll('video')) video.pause()

  // A chart may draw itself with a script, frame by frame.
  const began = performance.now()
  let changedLast = began - STILL_MS
  const observer = new MutationObserver(() => (changedLast = performance.now()))
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true })
  const isDrawing = () => performance.now() - changedLast < STILL_MS || document.fonts.status === 'loading' || [...document.images].some((image) => !image.complete)
  await nextFrame()
  await nextFrame()
  while (isDrawing() && performance.now() - began < LONGEST_DRAWING_MS) await new Promise((resolve) => startTimer(resolve, 30))
  observer.disconnect()

  for (const animation of document.getAnimations()) {
    if (Number.isFinite(Number(animation.effect?.getComputedTiming().endTime)) && animation.playbackRate !== 0) animation.finish()
    else animation.cancel()
  }
  if (!isAtRest) addSheet(STILL_RULE)
  isAtRest = true
}

/** A menu may have a link to the app's own error page, and a table may have these words as a status. @param {Element} element */
function saysNotFound(element) {
  const text = tidy(ownWords(element))
  return /page not found|^(404\W*)?not found\W*$/i.test(text) && !element.closest(`a, button, li, td, code, ${SHARED_PART}`)
}

export function surveyContent() {
  makePlain()
  const elements = drawnElements()
  const anchors = [...document.querySelectorAll('a[href]:not([download])')].filter((anchor) => anchor instanceof HTMLAnchorElement)
  return {
    ...readiness(),
    saysNotFound: elements.some(saysNotFound),
    hasPasswordField: elements.some((element) => element.matches('input[type=password]')),
    hasDarkScheme: hasDarkScheme(),
    darkSettings: darkSettings(),
    text: clip(tidy(document.body?.innerText), 20_000),
    links: [...new Set(anchors.filter((anchor) => !anchor.closest(DEV_TOOLS)).map((anchor) => anchor.href))].slice(0, MOST_LINKS),
    openers: openersAmong(elements),
  }
}

export const surveyBoxes = () => boxesOf(drawnElements())

/** @param {{ isOfOpened: boolean }} request */
export function surveyFaults({ isOfOpened }) {
  const all = drawnElements()
  if (!isOfOpened) return layoutFaults(all, all)
  return [...layoutFaults(newlyShown(all), all), ...reworded(all).flatMap(textFaults)]
}

/** @param {{ isOfOpened: boolean, rules: string[] | null, locates: boolean }} request */
export function surveyWithAxe({ isOfOpened, rules, locates }) {
  if (!isOfOpened) return axeFaults(null, rules, locates)
  const shown = new Set(newlyShown(drawnElements()))
  return axeFaults([...shown].filter((element) => !element.parentElement || !shown.has(element.parentElement)), rules, locates)
}

export async function storedHere() {
  const items = (/** @type {Storage} */ storage) => Object.keys(storage).map((name) => ({ name, value: storage.getItem(name) ?? '' }))
  if (origin === 'null') return { origins: [] }
  const origins = [{ origin, localStorage: items(localStorage), sessionStorage: items(sessionStorage) }]
  return { origins, hasDatabases: (await indexedDB.databases()).length > 0 }
}
