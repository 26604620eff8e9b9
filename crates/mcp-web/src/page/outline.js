/**
 * What a person sees, as indented lines, from one walk of the document. Null if the selector matches nothing.
 * @param {string | null} selector
 * @param {number} budget bytes of outline
 * @returns {{ outline: string, blank: boolean, overlay: string | null, truncated: boolean } | null}
 */
export default function outline(selector, budget) {
  /** @type {Record<string, string>} */
  const groups = {
    header: 'header', nav: 'navigation', main: 'main', footer: 'footer', aside: 'complementary', form: 'form',
    section: 'section', article: 'article', dialog: 'dialog', ul: 'list', ol: 'list', li: 'listitem',
    table: 'table', tr: 'row',
  }
  /** @type {Record<string, string>} */
  const leaves = {
    button: 'button', input: 'textbox', textarea: 'textbox', select: 'combobox',
    img: 'image', svg: 'image', canvas: 'canvas', video: 'video', iframe: 'iframe',
  }
  const encoder = new TextEncoder()
  /** @type {string[]} */
  const lines = []
  let spent = 0
  let blank = true
  let pending = ''

  /** @param {string | null | undefined} text */
  const tidy = (text) => (text ?? '').replace(/\s+/g, ' ').trim()

  /** @param {number} depth @param {string} line */
  function emit(depth, line) {
    const indented = '  '.repeat(depth) + line.slice(0, 2000).toWellFormed()
    spent += encoder.encode(indented).length + 1
    if (spent <= budget) lines.push(indented)
  }

  /** Inline text gathers in `pending` until a block ends it. @param {number} depth */
  function flush(depth) {
    const text = tidy(pending)
    pending = ''
    if (!text) return
    blank = false
    emit(depth, text)
  }

  /** @param {Element} element */
  function leafRole(element) {
    if (/^h[1-6]$/.test(element.localName)) return element.localName
    if (element.matches('a[href]')) return 'link'
    if (element instanceof HTMLInputElement && /checkbox|radio/.test(element.type)) return element.type
    if (element instanceof HTMLInputElement && /submit|button|reset/.test(element.type)) return 'button'
    return leaves[element.localName]
  }

  /** @param {Element} element */
  function describe(element) {
    const field = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement
    const visible = field ? element.labels?.[0]?.innerText : element instanceof HTMLElement && element.innerText
    const fallback = ['alt', 'placeholder', 'title'].map((name) => element.getAttribute(name)).find(Boolean)
    const name = tidy(element.getAttribute('aria-label') || visible || fallback)
    const parts = name ? [JSON.stringify(name)] : []
    if (visible && tidy(visible) !== name) parts.push(`shows ${JSON.stringify(tidy(visible))}`)
    if (field && element.value && !/password|checkbox|radio/.test(element.type)) parts.push(`value ${JSON.stringify(element.value)}`)
    return [...parts, ...['checked', 'disabled'].filter((state) => element.matches(`:${state}`))]
  }

  /** @param {Node} node @param {number} depth */
  function visit(node, depth) {
    if (spent > budget) return
    if (node instanceof Text) pending += node.data
    if (!(node instanceof Element)) return
    const { display } = getComputedStyle(node)
    if (display !== 'contents' && !node.checkVisibility({ visibilityProperty: true })) return

    const leaf = leafRole(node)
    if (leaf) {
      flush(depth)
      const details = describe(node)
      blank &&= details.length === 0 && (/^h\d|link/.test(leaf) || node.getBoundingClientRect().height === 0)
      if (details.length > 0 || node.localName !== 'svg') emit(depth, [leaf, ...details].join(' '))
      return
    }
    const group = node.getAttribute('role') ?? groups[node.localName]
    const block = Boolean(group) || node.localName === 'br' || !/^(inline|contents)/.test(display)
    if (block) flush(depth)
    if (group) emit(depth, `${group}:`)
    const inner = group ? depth + 1 : depth
    const slotted = node instanceof HTMLSlotElement && node.assignedNodes({ flatten: true })
    for (const child of slotted || (node.shadowRoot ?? node).childNodes) visit(child, inner)
    if (block) flush(inner)
  }

  const start = selector ? document.querySelector(selector) : (document.body ?? document.documentElement)
  if (!start) return null
  visit(start, 0)
  flush(0)

  const vite = document.querySelector('vite-error-overlay')?.shadowRoot?.querySelectorAll('.message-body, .file, .frame')
  const overlay = vite ? [...vite].map((part) => part.textContent).join('\n').trim() : null
  return { outline: lines.join('\n'), blank, overlay, truncated: spent > budget }
}
