import katex from 'katex'
import 'katex/dist/katex.min.css'

/** A formula can't draw a rule or a gap of more than this many ems. */
const MAX_SIZE = 20

/** Draws TeX into an element. TeX that is not valid is shown as it was written. */
export function typeset(tex: string, isDisplayed: boolean, element: HTMLElement) {
  try {
    // Without `trust`, a formula can hold no link, picture or HTML.
    katex.render(tex, element, { displayMode: isDisplayed, trust: false, strict: false, maxSize: MAX_SIZE })
  } catch {
    element.textContent = tex
  }
}
