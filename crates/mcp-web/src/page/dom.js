// The document as it is drawn: through shadow roots and slots.

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap()

export function watchShadowRoots() {
  const attach = Element.prototype.attachShadow
  Element.prototype.attachShadow = function attachShadow(options) {
    const root = attach.call(this, options)
    closedRoots.set(this, root)
    return root
  }
}

/** @param {Element} element */
export const shadowOf = (element) => element.shadowRoot ?? closedRoots.get(element)

/** @param {Element} element @returns {Iterable<Node>} */
export function drawnChildren(element) {
  if (element instanceof HTMLSlotElement && element.assignedNodes().length > 0) return element.assignedNodes()
  if (element instanceof HTMLDetailsElement && !element.open) return element.querySelectorAll(':scope > summary')
  return (shadowOf(element) ?? element).childNodes
}

/** @param {Element} element @returns {Element[]} it, and all that it is drawn inside */
export function lineage(element) {
  const chain = []
  for (let node = /** @type {Element | null} */ (element); node; ) {
    chain.push(node)
    node = node.assignedSlot ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement)
  }
  return chain
}

/** @param {string} selector @param {ParentNode} root @returns {Element[]} */
export function queryDeep(selector, root = document) {
  const found = [...root.querySelectorAll(selector)]
  if (found.length > 0) return found
  return [...root.querySelectorAll('*')].flatMap((element) => {
    const shadow = shadowOf(element)
    return shadow ? queryDeep(selector, shadow) : []
  })
}

/** @param {number} x @param {number} y */
export function elementAt(x, y) {
  let element = document.elementFromPoint(x, y)
  for (let inner = element; inner; inner = inner === element ? null : inner) {
    element = inner
    inner = shadowOf(element)?.elementFromPoint(x, y) ?? null
  }
  return element
}

export function focused() {
  let element = document.activeElement
  while (element && shadowOf(element)?.activeElement) element = shadowOf(element)?.activeElement ?? null
  return element
}

/** @param {Element} element @returns {boolean} */
export function isVisible(element) {
  if (getComputedStyle(element).display === 'contents') return [...element.children].some(isVisible)
  return element.checkVisibility({ visibilityProperty: true })
}

/** @param {string | null | undefined} text */
export const tidy = (text) => (text ?? '').replace(/[\s\p{Cc}]+/gu, ' ').trim().toWellFormed()

/** @param {string} text @param {number} most */
export const clip = (text, most) => (text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text)

/** Windows and elements that go back with a call's result, as only the protocol can name them. @type {unknown[]} */
export const handles = []
