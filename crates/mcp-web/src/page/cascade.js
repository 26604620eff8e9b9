// Which CSS rules win on an element. The browser's own cascade decides: each declaration that may apply is given a
// custom property beside it for a moment, and the element's computed style then names the winners.

import { lineage } from './dom.js'

const MARK = '--mcp-web-'
/** These come from an ancestor unless the element sets them. */
const INHERITED = ['color', 'font-family', 'font-size', 'font-weight', 'line-height', 'text-align', 'white-space-collapse']

/**
 * `selector` is as it was written, and `whole` has the outer selectors of a nested rule in it.
 * @typedef {{ style: CSSStyleDeclaration, selector: string, whole: string, conditions: string[], sheet: string, occurrence: number }} Rule
 * @typedef {{ selector: string, whole: string, conditions: string[], sheet: string, counts: Map<string, number> }} Nesting
 */

/** Vite names the file of a style that it has put into the page, and Ant Design marks those that it makes. @param {CSSStyleSheet} sheet */
function sheetName({ ownerNode, href }) {
  if (!(ownerNode instanceof Element)) return href ?? ''
  if (ownerNode.hasAttribute('data-css-hash')) return 'node_modules/antd'
  return ownerNode.getAttribute('data-vite-dev-id') ?? href ?? ''
}

/** @param {CSSStyleSheet} sheet @param {string[]} conditions @param {Rule[]} rules @param {Set<string>} unread */
function collectSheet(sheet, conditions, rules, unread) {
  let list
  try {
    list = sheet.cssRules
  } catch {
    unread.add(sheetName(sheet))
    return
  }
  collectRules(list, { selector: '', whole: '', conditions, sheet: sheetName(sheet), counts: new Map() }, rules, unread)
}

/** @param {CSSRuleList} list @param {Nesting} outer @param {Rule[]} rules @param {Set<string>} unread */
function collectRules(list, outer, rules, unread) {
  for (const rule of list) {
    if (rule instanceof CSSImportRule) {
      if (rule.styleSheet) collectSheet(rule.styleSheet, outer.conditions, rules, unread)
    } else if (rule instanceof CSSStyleRule) {
      const selector = rule.selectorText
      const whole = outer.whole ? selector.replaceAll(/(?<!\\)&/g, () => `:is(${outer.whole})`) : selector
      const occurrence = outer.counts.get(selector) ?? 0
      outer.counts.set(selector, occurrence + 1)
      const conditions = outer.whole ? [...outer.conditions, outer.selector] : outer.conditions
      rules.push({ ...outer, style: rule.style, selector, whole, conditions, occurrence })
      collectRules(rule.cssRules, { ...outer, selector, whole, conditions }, rules, unread)
    } else if (rule instanceof CSSGroupingRule) {
      const condition = rule instanceof CSSConditionRule ? [`@${rule.cssText.slice(1, rule.cssText.indexOf('{')).trim()}`] : []
      collectRules(rule.cssRules, { ...outer, conditions: [...outer.conditions, ...condition] }, rules, unread)
    } else if (outer.whole && 'style' in rule && rule.style instanceof CSSStyleDeclaration) {
      rules.push({ ...outer, style: rule.style, occurrence: (outer.counts.get(outer.selector) ?? 1) - 1 })
    }
  }
}

/** A logical property competes with the physical one that it stands for. @param {string} name @param {boolean} isRightToLeft */
function physicalName(name, isRightToLeft) {
  return name
    .replace('inline-start', isRightToLeft ? 'right' : 'left')
    .replace('inline-end', isRightToLeft ? 'left' : 'right')
    .replace('block-start', 'top')
    .replace('block-end', 'bottom')
    .replace('inline-size', 'width')
    .replace('block-size', 'height')
    .replace(/^inset-/, '')
}

/** @param {Element} element @param {Rule} rule */
function mayApply(element, rule) {
  try {
    return element.matches(rule.whole)
  } catch {
    return false
  }
}

/** Returns each rule that wins, with the properties that it wins. @param {Element} element @param {Rule[]} rules */
function winnersOn(element, rules) {
  const isRightToLeft = getComputedStyle(element).direction === 'rtl'
  const markOf = (/** @type {string} */ name) => MARK + physicalName(name, isRightToLeft)
  const candidates = rules.filter((rule) => mayApply(element, rule))
  if (element instanceof HTMLElement || element instanceof SVGElement) {
    candidates.push({ style: element.style, selector: 'style attribute', whole: '', conditions: [], sheet: '', occurrence: 0 })
  }
  const declared = candidates.map((rule) => [...rule.style].filter((name) => !name.startsWith('--')))
  const attribute = element.getAttribute('style')
  for (const [index, { style }] of candidates.entries()) {
    for (const name of declared[index]) style.setProperty(markOf(name), String(index), style.getPropertyPriority(name))
  }
  const computed = getComputedStyle(element)
  const won = declared.map((names, index) => names.filter((name) => computed.getPropertyValue(markOf(name)) === String(index)))
  for (const [index, { style }] of candidates.entries()) {
    for (const name of declared[index]) style.removeProperty(markOf(name))
  }
  if (attribute !== null && element.getAttribute('style') !== attribute) element.setAttribute('style', attribute)
  return candidates.map((rule, index) => ({ rule, names: won[index] })).filter(({ names }) => names.length > 0)
}

/** Returns these properties of a rule, as shorthands where it can. @param {CSSStyleDeclaration} style @param {string[]} names */
function declarationsOf(style, names) {
  const copy = document.createElement('div').style
  copy.cssText = style.cssText
  for (const name of Array.from(copy)) {
    // A part of a shorthand that holds a var() has no value of its own, and the rest would be lost with it.
    if (!names.includes(name) && copy.getPropertyValue(name) !== '') copy.removeProperty(name)
  }
  return copy.cssText.replaceAll(/[\w-]+: ;/g, '').trim()
}

/** Returns the rules of every sheet that may style the element. @param {Element} element */
function rulesAround(element) {
  /** @type {Rule[]} */
  const rules = []
  /** @type {Set<string>} */
  const unread = new Set()
  const root = element.getRootNode()
  for (const scope of new Set([document, root instanceof ShadowRoot ? root : document])) {
    for (const sheet of [...scope.styleSheets, ...scope.adoptedStyleSheets]) collectSheet(sheet, [], rules, unread)
  }
  return { rules, unread }
}

/**
 * Whether an installed package chose the colour of the element's text, and its ground too unless that is white.
 * @param {Element} element @param {boolean} isOnWhite
 */
export function hasStockColours(element, isOnWhite) {
  const { rules } = rulesAround(element)
  const isSetByPackage = (/** @type {Element[]} */ elements, /** @type {string} */ property) => {
    const setters = rules.filter((rule) => [...rule.style].includes(property))
    for (const one of elements) {
      const winner = winnersOn(one, setters).find(({ names }) => names.includes(property))?.rule
      if (winner && winner.style.getPropertyValue(property) !== 'inherit') return winner.sheet.includes('node_modules/')
    }
    return false
  }
  const ground = lineage(element).find((one) => getComputedStyle(one).backgroundColor !== 'rgba(0, 0, 0, 0)')
  return isSetByPackage(lineage(element), 'color') && (isOnWhite || isSetByPackage(ground ? [ground] : [], 'background-color'))
}

/** @param {Element} element */
export function winningRules(element) {
  const { rules, unread } = rulesAround(element)
  const found = []
  const unset = new Set(INHERITED)
  for (const one of lineage(element)) {
    if (unset.size === 0) break
    for (const { rule, names } of winnersOn(one, rules).toReversed()) {
      const wanted = one === element ? names : names.filter((name) => unset.has(name))
      for (const name of wanted) {
        if (rule.style.getPropertyValue(name) !== 'inherit') unset.delete(name)
      }
      const declarations = declarationsOf(rule.style, wanted)
      if (wanted.length === 0 || declarations === '') continue
      const { selector, conditions, sheet, occurrence } = rule
      found.push({ selector, conditions, sheet, occurrence, declarations, inheritedFrom: one === element ? null : one.localName })
    }
  }
  return { rules: found, unreadSheets: [...unread] }
}
