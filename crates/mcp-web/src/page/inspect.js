// Why an element looks as it does, and where it comes from.

import { onElement } from './actions.js'
import { winningRules } from './cascade.js'
import { clip, isVisible, tidy } from './dom.js'
import { componentOf, sourcesOf } from './origin.js'
import { vueRenderingOf } from './vue.js'

const COMPUTED = ['display', 'position', 'margin', 'border-width', 'padding', 'gap', 'overflow', 'font-size', 'line-height', 'color', 'background-color']
const USUAL_VALUES = ['0px', 'normal', 'static', 'visible', 'rgba(0, 0, 0, 0)', '']

export const inspect = onElement((element) => {
  const { x, y, width, height } = element.getBoundingClientRect()
  const style = getComputedStyle(element)
  const values = COMPUTED.map((name) => [name, style.getPropertyValue(name)])
  const ownText = [...element.childNodes].find((node) => node instanceof Text && tidy(node.data) !== '')
  return {
    tag: element.localName,
    id: element.id,
    classes: clip(element.getAttribute('class') ?? '', 2000),
    text: clip(tidy(ownText?.textContent), 200),
    isVisible: isVisible(element),
    bounds: { x, y, width, height },
    computed: values.filter(([, value]) => !USUAL_VALUES.includes(value)),
    component: componentOf(element),
    sources: sourcesOf(element).slice(0, 4),
    vue: vueRenderingOf(element),
    ...winningRules(element),
  }
})
