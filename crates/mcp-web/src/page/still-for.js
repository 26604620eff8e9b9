/**
 * Milliseconds since the document last changed, counted from the first call.
 * @returns {number}
 */
export default function stillFor() {
  const key = Symbol.for('mcp-web.changedAt')
  const touch = () => Reflect.set(window, key, performance.now())
  if (!Reflect.has(window, key)) {
    touch()
    new MutationObserver(touch).observe(document, { childList: true, subtree: true })
  }
  return Math.round(performance.now() - Reflect.get(window, key))
}
