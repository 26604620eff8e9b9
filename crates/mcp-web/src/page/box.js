/**
 * The box to photograph, as x, y, width and height in the document. Null if the selector matches nothing.
 * @param {string | null} selector
 * @param {boolean} fullPage
 * @returns {number[] | null}
 */
export default function box(selector, fullPage) {
  if (selector) {
    const rect = document.querySelector(selector)?.getBoundingClientRect()
    return rect ? [rect.x + scrollX, rect.y + scrollY, rect.width, rect.height] : null
  }
  const { scrollWidth, scrollHeight } = document.documentElement
  return fullPage
    ? [0, 0, Math.max(scrollWidth, innerWidth), Math.max(scrollHeight, innerHeight)]
    : [scrollX, scrollY, innerWidth, innerHeight]
}
