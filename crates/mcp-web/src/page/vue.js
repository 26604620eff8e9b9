// What Vue knows of the tag that rendered an element. It keeps no line, so the server finds that in the template.

import { clip, tidy } from './dom.js'

/**
 * @typedef {{ __file?: string, name?: string, __name?: string }} VueComponent
 * @typedef {{ type: string | VueComponent, props: Record<string, unknown> | null, ctx?: VueInstance }} VueNode
 * @typedef {{ type: VueComponent, vnode: VueNode, parent?: VueInstance }} VueInstance
 */

const MOST_OUTER_TAGS = 6

/** A library names its files without their folders. @param {VueInstance | undefined} instance */
const isOwnComponent = (instance) => /^(\/|\w:)(?!.*node_modules)/.test(instance?.type.__file ?? '')

/**
 * Returns the node that the app's own code wrote for an element: its own, or that of the library's component around it.
 * @param {Element} element
 */
function ownNode(element) {
  /** @type {VueNode | undefined} */
  let node = Reflect.get(element, '__vnode')
  while (node && !isOwnComponent(node.ctx)) node = node.ctx?.vnode
  return node
}

/** Markup that never changes is inserted as one string, so only an element around it has a node. @param {Element} element */
export function vueOwnerOf(element) {
  for (let outer = /** @type {Element | null} */ (element); outer; outer = outer.parentElement) {
    const owner = ownNode(outer)?.ctx
    if (owner) return owner
  }
  return undefined
}

/** @param {Element} element @param {VueNode | undefined} node */
function renderedTag(element, node) {
  const attributes = [...element.attributes].map(({ name, value }) => [name, value])
  const props = node ? Object.entries(node.props ?? {}) : attributes
  const type = node?.type ?? element.localName
  const texts = [...element.childNodes].filter((child) => child instanceof Text).map((text) => tidy(text.data))
  return {
    name: typeof type === 'string' ? type : (type.name ?? type.__name ?? ''),
    isComponent: typeof type !== 'string',
    props: Object.fromEntries(props.map(([name, value]) => [name, typeof value === 'string' ? clip(value, 2000) : null])),
    text: clip(typeof type === 'string' ? texts.join(' ') : tidy(element.textContent), 500),
  }
}

/** Returns two counts, each as the element's index and the total: of its siblings of one name, and of the elements identical to it. @param {Element} element */
function placesOf(element) {
  const siblings = [...(element.parentElement?.children ?? [])].filter((other) => other.localName === element.localName)
  const owner = vueOwnerOf(element)
  const look = (/** @type {Element} */ one) => JSON.stringify(renderedTag(one, ownNode(one)))
  const own = look(element)
  const identical = [...document.getElementsByTagName(element.localName)].filter((other) => vueOwnerOf(other) === owner && look(other) === own)
  return {
    amongSiblings: [siblings.indexOf(element), siblings.length],
    amongIdentical: identical.includes(element) ? [identical.indexOf(element), identical.length] : [0, 0],
  }
}

/** Returns the element's tag and then those around it in the same template, with its place among its likes. @param {Element} element */
export function vueRenderingOf(element) {
  const owner = vueOwnerOf(element)
  if (!owner) return null
  const tags = []
  let inner
  for (let outer = /** @type {Element | null} */ (element); outer && tags.length < MOST_OUTER_TAGS; outer = outer.parentElement) {
    const node = ownNode(outer)
    const isWritten = node ? node !== inner && node.ctx === owner : vueOwnerOf(outer) === owner
    if (isWritten) tags.push(renderedTag(outer, node))
    inner = node
  }
  return { tags, ...placesOf(element) }
}
