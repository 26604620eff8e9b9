// What a person can read on the page. Text that a style fades, clips or slides away doesn't count.

import { drawnChildren, lineage } from './dom.js'

/** The panels and badges that dev servers and devtools add to a page. */
export const DEV_TOOLS =
  'nextjs-portal, vite-error-overlay, astro-dev-toolbar, #nuxt-devtools-container, #__vue-devtools-container__, ' +
  '#vue-inspector-container, .tsqd-parent-container, .TanStackRouterDevtools, next-route-announcer, #svelte-announcer, ' +
  'nuxt-error-overlay, devframes-onboard, rsbuild-error-overlay, #webpack-dev-server-client-overlay'

/** What a layout puts around each of its pages. */
export const SHARED_PART = 'header, nav, aside, footer, [role=banner], [role=navigation], [data-sidebar]'

/** Whether scrolling could bring `box`, which lies in `element`, before the user's eyes. @param {DOMRect} box @param {Element} element */
function isInReach(box, element) {
  const { documentElement: root, body, defaultView: view } = element.ownerDocument
  let position = 'static'
  for (const outer of lineage(element)) {
    if (outer === body || position === 'fixed') break
    const style = getComputedStyle(outer)
    if (position === 'absolute' && style.position === 'static') continue
    position = style.position
    if (style.overflow === 'visible' || /^(inline|contents)$/.test(style.display)) continue
    const frame = outer.getBoundingClientRect()
    if (/auto|scroll/.test(style.overflow)) box = frame
    if (Math.min(box.right, frame.right) <= Math.max(box.left, frame.left)) return false
    if (Math.min(box.bottom, frame.bottom) <= Math.max(box.top, frame.top)) return false
  }
  if (position === 'fixed') return box.right > 0 && box.left < root.clientWidth && box.bottom > 0 && box.top < (view?.innerHeight ?? 0)
  return box.right > -(view?.scrollX ?? 0) && box.left < root.scrollWidth
}

/** @param {Element} element @param {DOMRect} box */
export function isSeen(element, box = element.getBoundingClientRect()) {
  const drawn = lineage(element).find((outer) => getComputedStyle(outer).display !== 'contents') ?? element
  return drawn.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && isInReach(box, element)
}

/** @param {Node} text */
export function boxOfText(text) {
  const range = new Range()
  range.selectNode(text)
  return range.getBoundingClientRect()
}

/** The elements that are laid out, in the page's order. @param {Element | null} root @returns {Element[]} */
export function drawnElements(root = document.body) {
  /** @type {Element[]} */
  const found = []
  /** @param {Element} element */
  const visit = (element) => {
    if (getComputedStyle(element).display === 'none' || element.matches(DEV_TOOLS)) return
    found.push(element)
    for (const child of drawnChildren(element)) if (child instanceof Element) visit(child)
  }
  if (root) visit(root)
  return found
}

/** Its own text nodes that aren't only spaces. @param {Element} element */
export const ownTexts = (element) => [...drawnChildren(element)].filter((node) => node instanceof Text && node.data.trim() !== '')

/** @param {Element} element */
export const ownWords = (element) => ownTexts(element).map((node) => node.nodeValue).join(' ')

/**
 * The text that shows in `root`, and apart from it the labels and the fields' values.
 * What the steps have `typed` proves nothing by standing in its field.
 * @param {Element} root @param {RegExp} wanted @param {string[]} typed
 */
export function readable(root, wanted, typed) {
  let text = ''
  let names = ''
  /** @param {Node} node @param {Element} parent */
  const visit = (node, parent) => {
    if (node.nodeType === Node.TEXT_NODE) {
      const box = boxOfText(node)
      const words = node.nodeValue ?? ''
      if (!words.trim() || (box.width > 0 && isSeen(parent, box))) text += words
      // Some pages fade a section in only once it is scrolled to.
      else if (box.width > 0 && wanted.test(words)) scrollBy({ top: box.top - innerHeight / 2, behavior: 'instant' })
    }
    if (node.nodeType !== Node.ELEMENT_NODE) return
    const element = /** @type {HTMLInputElement & HTMLSelectElement & HTMLIFrameElement} */ (node)
    const { display } = getComputedStyle(element)
    if (display === 'none' || element.matches(DEV_TOOLS)) return
    const isInput = element.matches('input, textarea, select')
    if ((isInput || element.matches('[aria-label], [alt]')) && isSeen(element)) {
      const value = element.selectedOptions?.[0]?.label ?? (isInput && !/checkbox|radio/.test(element.type) ? element.value || element.placeholder : '')
      names += `\0${element.ariaLabel ?? ''}\0${element.getAttribute('alt') ?? ''}\0${typed.includes(value) ? '' : value}`
    }
    const gap = /^(inline|contents)$/.test(display) && element.localName !== 'br' ? '' : '\n'
    text += gap
    if (!isInput) for (const child of [...drawnChildren(element), element.contentDocument?.body]) if (child) visit(child, element)
    text += gap
  }
  visit(root, root)
  return { text, names }
}
