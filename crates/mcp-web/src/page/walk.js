// One walk of the document, into a tree of lines.

import { clip, drawnChildren, handles, tidy } from './dom.js'
import { dropStaleRefs, refOf } from './refs.js'
import {
  CONTROL_ROLES, controlBehind, givenName, isField, lastName, quoted, roleOf, statesOf, targetOf, textsOf,
} from './roles.js'

/**
 * @typedef {object} Item
 * @property {string} line
 * @property {string} [text] what it adds to the name of a control around it; absent if it is or holds a control
 * @property {Item[]} [children]
 * @property {Element} [element] of a group
 */
/** @typedef {{ role: string, line: string, element: Element }} Control */
/** @typedef {{ pointer: boolean, shown: boolean, named: boolean, verbatim: boolean }} Inherited */

/** Stands before the number of a frame's window among the handles. */
const FRAME_MARK = '\0'
const LONGEST_LINE = 2000
const LONGEST_NAME = 200
const NEVER_DRAWN = new Set(['script', 'style', 'noscript', 'template', 'head', 'title', 'defs', 'desc', 'nextjs-portal', 'vite-error-overlay'])
const PICTURES = new Set(['image', 'canvas', 'video', 'audio'])
/** Their children share one line, if none is a group. */
const RUN_ON = new Set(['paragraph', 'listitem', 'cell'])

/** Component libraries keep one behind a control that they draw, for the form's sake. @param {Element} element */
const isShadowField = (element) => isField(element) && element.getAttribute('aria-hidden') === 'true'

/** Pages put them last, where a long list would be folded. @param {Item[]} items */
function popupsFirst(items) {
  const isPopup = (/** @type {Item} */ { line, children }) => children !== undefined && /^(dialog|alertdialog|menu|listbox)\b/.test(line)
  return items.length > 20 ? [...items.filter(isPopup), ...items.filter((item) => !isPopup(item))] : items
}

export class Walk {
  /** @type {Control[]} */
  controls = []
  blank = true
  #text = ''
  #forAssistive

  /** @param {boolean} forAssistive only what a screen reader gets, with descriptions */
  constructor(forAssistive) {
    this.#forAssistive = forAssistive
    dropStaleRefs()
  }

  /** @param {Element} element */
  from(element) {
    /** @type {Item[]} */
    const items = []
    this.#visit(element, { pointer: false, shown: true, named: false, verbatim: false }, items)
    this.#flush(items)
    return popupsFirst(items)
  }

  /** Inline text gathers until a block or a control ends it. @param {Item[]} items */
  #flush(items) {
    if (this.#text === '') return
    for (const part of this.#text.split('\0')) {
      const text = tidy(part)
      for (let at = 0; at < text.length; at += LONGEST_LINE) {
        const line = text.slice(at, at + LONGEST_LINE).toWellFormed()
        items.push({ line, text: line })
        this.blank = false
      }
    }
    this.#text = ''
  }

  /** @param {Element} element @param {Inherited} inherited @param {Item[]} items */
  #descend(element, inherited, items) {
    for (const child of drawnChildren(element)) {
      if (child instanceof Element) this.#visit(child, inherited, items)
      else if (child instanceof Text && inherited.shown && !inherited.named) {
        this.#text += inherited.verbatim ? child.data.replaceAll('\n', '\0') : child.data
      }
    }
  }

  /** @param {Element} element @param {Inherited} outer @param {Item[]} items */
  #visit(element, outer, items) {
    const tag = element.localName
    if (NEVER_DRAWN.has(tag) || isShadowField(element) || (this.#forAssistive && element.matches('[aria-hidden=true], [inert]'))) return
    const { display, visibility, cursor, overflowY } = getComputedStyle(element)
    if (display === 'none' || element.getAttribute('hidden') === 'until-found') return
    if (overflowY === 'hidden' && tag !== 'body' && !/^(inline|contents)$/.test(display) && element.clientHeight === 0) return
    const shown = visibility === 'visible'
    let role = shown ? roleOf(element) : ''
    // Its text is the name of its control, and needn't be said twice.
    const isLabel = !role && element instanceof HTMLLabelElement && element.control !== null && !isShadowField(element.control)
    const looksClickable = shown && !isLabel && ((cursor === 'pointer' && !outer.pointer) || element.hasAttribute('onclick'))
    const isClickable = looksClickable && !CONTROL_ROLES.has(role) && tag !== 'body'
    if (isClickable && (!role || role === 'paragraph')) role = 'clickable'
    const named = (outer.named && !role) || (isLabel && !element.control?.hasAttribute('aria-label'))
    const inherited = { pointer: cursor === 'pointer', shown, named, verbatim: outer.verbatim || tag === 'pre' }

    const isBlock = role !== '' || tag === 'br' || !/^(inline|contents|ruby)/.test(display)
    if (isBlock) this.#flush(items)
    else if (display !== 'inline') this.#text += ' '
    /** @type {Item[]} */
    const inner = role ? [] : items
    const strike = tag === 'del' || tag === 's' ? '~~' : ''
    this.#text += strike
    if (!isField(element) && !/^(canvas|video|audio|iframe)$/.test(role)) this.#descend(element, inherited, inner)
    this.#text += strike
    if (isBlock) this.#flush(inner)
    else if (display !== 'inline') this.#text += ' '
    if (role) items.push(...this.#itemsFor(element, role, inner, isClickable))
  }

  /** @param {Element} element @param {string} role @param {Item[]} children @param {boolean} isClickable @returns {Item[]} */
  #itemsFor(element, role, children, isClickable) {
    if (role === 'iframe') return [this.#frame(/** @type {HTMLIFrameElement} */ (element))]
    if (CONTROL_ROLES.has(role)) return [this.#control(element, role, children)]
    const name = givenName(element)
    const isFlat = children.every((child) => !child.children)
    const isPlain = !isClickable && children.every((child) => child.text !== undefined)
    const text = isPlain ? children.map((child) => child.text).join(' ') : undefined
    const ref = isClickable ? [this.#control(element, 'clickable', []).line.replace(/^clickable .*ref=/, 'clickable ref=')] : []
    const joined = (/** @type {string} */ gap) => [...children.map((child) => child.line), ...ref].join(gap)

    if (PICTURES.has(role) && children.length === 0) {
      this.blank &&= element.getBoundingClientRect().height === 0
      const isDecoration = !name && !isClickable && (element.localName === 'svg' || element.getAttribute('alt') === '')
      const line = [role, ...(name ? [quoted(clip(name, LONGEST_NAME))] : []), ...ref].join(' ')
      return isDecoration ? [] : [{ line, text: isClickable ? undefined : name }]
    }
    if (/^h\d$/.test(role) && isFlat) return children.length > 0 ? [{ line: `${role} ${isPlain ? quoted(text ?? '') : joined(' ')}`, text }] : []
    if (role === 'cell' && isFlat) return [{ line: joined(' ').replaceAll('|', '\\|'), text }]
    const run = isFlat && (role === 'row' || RUN_ON.has(role)) ? joined(role === 'row' ? '|' : ' ') : null
    if (run !== null && run.length <= LONGEST_LINE) {
      const selected = element.getAttribute('aria-selected') === 'true' ? ' (selected)' : ''
      return run ? [{ line: `${role === 'listitem' ? '- ' : ''}${run}${selected}`, text }] : []
    }
    if (role === 'paragraph') return children
    const line = [role, ...(name ? [quoted(clip(name, LONGEST_NAME))] : []), ...statesOf(element), ...ref].join(' ')
    if (children.length === 0) return line === role ? [] : [{ line, text: name }]
    return [{ line, text, children: popupsFirst(children), element }]
  }

  /** @param {Element} element @param {string} role @param {Item[]} children @returns {Item} */
  #control(element, role, children) {
    const content = children.every((child) => child.text !== undefined) ? tidy(children.map((child) => child.text).join(' ')) : null
    const isLeaf = content !== null && content.length <= LONGEST_NAME
    const name = clip(givenName(element) || (isLeaf && role !== 'textbox' ? content : '') || lastName(element), LONGEST_NAME)
    const shows = isLeaf && content && content !== name ? [`${role === 'textbox' ? 'value' : 'shows'} ${quoted(content)}`] : []
    const description = this.#forAssistive ? textsOf(element, 'aria-describedby') : ''
    const line = [
      role,
      ...(name ? [quoted(name)] : []),
      ...shows,
      ...statesOf(controlBehind(element) ?? element),
      ...(description ? [`described as ${quoted(clip(description, LONGEST_NAME))}`] : []),
      refOf(element),
      ...(role === 'link' ? targetOf(element) : []),
    ].join(' ')
    this.controls.push({ role, line: name || !content ? line : `${line} ${clip(content, 80)}`, element })
    this.blank &&= element.getBoundingClientRect().height === 0
    return isLeaf ? { line } : { line, children, element }
  }

  /** @param {HTMLIFrameElement} frame @returns {Item} */
  #frame(frame) {
    const name = givenName(frame) || lastName(frame) || tidy(frame.name)
    const line = ['iframe', ...(name ? [quoted(clip(name, LONGEST_NAME))] : []), refOf(frame)].join(' ')
    const { width, height } = frame.getBoundingClientRect()
    if (!frame.contentWindow || width <= 1 || height <= 1) return { line }
    const inside = FRAME_MARK + (handles.push(frame.contentWindow) - 1)
    this.controls.push({ role: 'iframe', line: inside, element: frame })
    this.blank = false
    return { line, children: [{ line: inside }], element: frame }
  }
}
