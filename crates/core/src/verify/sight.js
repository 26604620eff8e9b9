// What a person can read on the page. Text that a style fades, clips or slides away doesn't count.

/** @param {Node} node @returns {Element | null} */
function parentOf(node) {
  const parent = node.parentNode
  return parent?.nodeType === Node.DOCUMENT_FRAGMENT_NODE ? /** @type {ShadowRoot} */ (parent).host : node.parentElement
}

/** Whether scrolling could bring `box`, which lies in `element`, before the user's eyes. @param {DOMRect} box @param {Element} element */
function isInReach(box, element) {
  const { documentElement: root, body, defaultView: view } = element.ownerDocument
  let position = 'static'
  for (let outer = /** @type {Element | null} */ (element); outer && outer !== body && position !== 'fixed'; outer = parentOf(outer)) {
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
function isSeen(element, box) {
  let drawn = element
  while (getComputedStyle(drawn).display === 'contents') drawn = parentOf(drawn) ?? document.body
  return drawn.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && isInReach(box, element)
}

/**
 * Where `source` matches: in the page's `text`, in a `name` (a label, a field's value, a frame or a shadow root),
 * only in `hidden` text, or nowhere. What the steps have `typed` proves nothing by standing in its field.
 * @param {string} source @param {string[]} typed
 */
export function find(source, typed) {
  const pattern = new RegExp(source, 'i')
  let text = ''
  let names = ''
  /** @param {Node} node */
  const visit = (node) => {
    const parent = parentOf(node)
    if (node.nodeType === Node.TEXT_NODE && parent) {
      const range = new Range()
      range.selectNode(node)
      const box = range.getBoundingClientRect()
      const words = node.nodeValue ?? ''
      if (!words.trim() || (box.width > 0 && isSeen(parent, box))) text += words
      // Some pages fade a section in only once it is scrolled to.
      else if (box.width > 0 && pattern.test(words)) scrollBy({ top: box.top - innerHeight / 2, behavior: 'instant' })
    }
    if (node.nodeType !== Node.ELEMENT_NODE) return
    const element = /** @type {HTMLInputElement & HTMLSelectElement & HTMLIFrameElement} */ (node)
    const { display } = getComputedStyle(element)
    if (display === 'none') return
    const isField = element.matches('input, textarea, select')
    if ((isField || element.matches('[aria-label], [alt]')) && isSeen(element, element.getBoundingClientRect())) {
      const value = element.selectedOptions?.[0]?.label ?? (isField && !/checkbox|radio/.test(element.type) ? element.value || element.placeholder : '')
      names += `\0${element.ariaLabel ?? ''}\0${element.getAttribute('alt') ?? ''}\0${typed.includes(value) ? '' : value}`
    }
    const gap = /^(inline|contents)$/.test(display) && element.localName !== 'br' ? '' : '\n'
    text += gap
    const inner = [...(element.shadowRoot?.childNodes ?? []), ...element.childNodes, element.contentDocument?.body]
    if (!isField) for (const child of inner) if (child) visit(child)
    text += gap
  }
  visit(document.body)
  const isInDocument = pattern.test(document.body.innerText)
  if (pattern.test(text)) return isInDocument ? 'text' : 'name'
  if (pattern.test(names)) return 'name'
  return isInDocument ? 'hidden' : 'nowhere'
}
