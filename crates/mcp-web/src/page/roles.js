// What an element is, what it is called, and what state it is in.

import { clip, isVisible, tidy } from './dom.js'

/** @type {Record<string, string>} */
const TAG_ROLES = {
  header: 'header', nav: 'navigation', main: 'main', footer: 'footer', aside: 'complementary', form: 'form',
  search: 'search', article: 'article', dialog: 'dialog', fieldset: 'group', ul: 'list', ol: 'list', menu: 'list',
  li: 'listitem', table: 'table', tr: 'row', td: 'cell', th: 'cell', p: 'paragraph', output: 'status',
  h1: 'h1', h2: 'h2', h3: 'h3', h4: 'h4', h5: 'h5', h6: 'h6',
  button: 'button', summary: 'button', textarea: 'textbox', select: 'combobox', progress: 'progressbar',
  meter: 'meter', img: 'image', svg: 'image', canvas: 'canvas', video: 'video', audio: 'audio',
  iframe: 'iframe', frame: 'iframe',
}
/** @type {Record<string, string>} */
const INPUT_ROLES = {
  checkbox: 'checkbox', radio: 'radio', range: 'slider', number: 'spinbutton', search: 'searchbox', file: 'file input',
  submit: 'button', button: 'button', reset: 'button', image: 'button',
}
/** @type {Record<string, string>} */
const ARIA_ROLES = {
  img: 'image', gridcell: 'cell', columnheader: 'cell', rowheader: 'cell', banner: 'header', contentinfo: 'footer',
  rowgroup: '', none: '', presentation: '', generic: '',
}

export const FIELD_ROLES = new Set(
  'checkbox,combobox,file input,listbox,radio,searchbox,slider,spinbutton,switch,textbox'.split(','),
)
export const CONTROL_ROLES = new Set([
  ...FIELD_ROLES,
  ...'button clickable link menuitem menuitemcheckbox menuitemradio option tab treeitem'.split(' '),
])

/** @param {Element} element @returns {string} empty for one that only holds others */
export function roleOf(element) {
  const tag = element.localName
  const given = tag === 'iframe' ? null : element.getAttribute('role')?.trim().split(' ')[0]
  if (given === 'heading') return `h${Number(element.getAttribute('aria-level')) || 2}`
  if (given && /^[a-z-]+$/.test(given)) return Object.hasOwn(ARIA_ROLES, given) ? ARIA_ROLES[given] : given
  if (Object.hasOwn(TAG_ROLES, tag)) return TAG_ROLES[tag]
  if (element instanceof HTMLInputElement) return INPUT_ROLES[element.type] ?? 'textbox'
  if (tag === 'a' && element.hasAttribute('href')) return 'link'
  if (tag === 'section') return givenName(element) ? 'region' : ''
  if (element.hasAttribute('contenteditable') && /** @type {HTMLElement} */ (element).isContentEditable) return 'textbox'
  const control = controlBehind(element)
  return control ? roleOf(control) : ''
}

/** A label stands in for a control that is hidden and drawn by the page. @param {Element} element */
export const controlBehind = (element) =>
  element instanceof HTMLLabelElement && element.control && !isVisible(element.control) ? element.control : null

/** @param {Element} element @returns {element is HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} */
export const isField = (element) =>
  element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement

/** @param {Element} element @param {string} attribute a list of ids */
export function textsOf(element, attribute) {
  const root = /** @type {Document} */ (element.getRootNode())
  const ids = element.getAttribute(attribute)?.split(/\s+/) ?? []
  return tidy(ids.map((id) => root.getElementById(id)?.textContent).join(' '))
}

/** @param {Node} node @returns {string} */
function labelText(node) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : ''
  return isField(node) || node.localName === 'style' || node.localName === 'button' ? ' ' : [...node.childNodes].map(labelText).join('')
}

/** The name that doesn't come from its content. @param {Element} element */
export function givenName(element) {
  if (!element.hasAttributes() && !isField(element) && element.localName !== 'svg') return ''
  const labels = 'labels' in element ? /** @type {HTMLInputElement} */ (element).labels : null
  return (
    textsOf(element, 'aria-labelledby') ||
    tidy(element.getAttribute('aria-label')) ||
    (labels ? tidy([...labels].map(labelText).join(' ')) : '') ||
    tidy(element.getAttribute('alt')) ||
    (element.localName === 'svg' ? tidy(element.querySelector(':scope > title')?.textContent) : '') ||
    (element instanceof HTMLInputElement && roleOf(element) === 'button' ? element.value || element.type : '')
  )
}

/** @param {Element} element */
export const lastName = (element) => tidy(element.getAttribute('title') ?? element.getAttribute('placeholder'))

/** @param {Element} element */
export const isDisabled = (element) => element.matches(':disabled, [aria-disabled=true]')

/** @param {string} text */
export const quoted = (text) => JSON.stringify(text)

/** @param {Element} element @returns {string[]} */
export function statesOf(element) {
  const states = []
  if (element instanceof HTMLSelectElement) {
    const labels = (/** @type {Iterable<HTMLOptionElement>} */ options) => [...options].map((one) => quoted(tidy(one.label)))
    const all = labels(element.options)
    const more = all.length > 25 ? ` and ${all.length - 25} more` : ''
    states.push(`value ${labels(element.selectedOptions).join(', ') || 'none'}`, `of ${all.slice(0, 25).join(', ')}${more}`)
  } else if (element instanceof HTMLInputElement && element.type === 'file') {
    states.push(...[...(element.files ?? [])].map((file) => quoted(file.name)))
  } else if (isField(element) && !/checkbox|radio|submit|button|reset|image/.test(element.type)) {
    if (/password|date|time|month|week|color/.test(element.type)) states.push(element.type)
    if (element.value) states.push(element.type === 'password' ? 'filled' : `value ${quoted(clip(element.value, 500))}`)
  } else if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
    states.push(`value ${element.value} of ${element.max}`)
  } else if (element.localName === 'summary') {
    states.push(element.parentElement?.hasAttribute('open') ? 'expanded' : 'collapsed')
  }
  if (element instanceof HTMLInputElement && (element.checked || element.indeterminate)) {
    states.push(element.indeterminate ? 'mixed' : 'checked')
  }
  for (const { name, value } of element.attributes) {
    const state = name.replace('aria-', '')
    if (state === 'expanded') states.push(value === 'true' ? 'expanded' : 'collapsed')
    else if (state === 'valuenow') states.push(`value ${Number(value)}`)
    else if (/^aria-(checked|selected|pressed|invalid|current|busy)$|^(aria-)?(required|readonly)$/.test(name) && value !== 'false') {
      states.push(value === 'mixed' ? 'mixed' : state)
    }
  }
  if (isDisabled(element)) states.push('disabled')
  return [...new Set(states)]
}

/** @param {Element} link */
export function targetOf(link) {
  const href = link.getAttribute('href')
  return href && href !== '#' && !href.startsWith('javascript:') ? [`to ${clip(tidy(href), 100)}`] : []
}

/** A few words for a message. @param {Element} element */
export function brief(element) {
  const name = givenName(element) || (isField(element) ? '' : tidy(element.textContent)) || lastName(element)
  const kind = roleOf(element) || element.localName + (element.id ? `#${element.id}` : '')
  return name ? `${kind} ${quoted(clip(name, 60))}` : kind
}
