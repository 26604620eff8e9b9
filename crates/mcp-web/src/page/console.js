// The protocol reports an error or an object as little more than its type, so the page puts them into words.

/** @param {unknown} value @param {number} depth @param {Set<unknown>} around @returns {unknown} */
function plain(value, depth, around = new Set()) {
  if (typeof value === 'bigint' || typeof value === 'symbol' || value instanceof RegExp) return String(value)
  if (typeof value === 'number' && !Number.isFinite(value)) return String(value)
  if (typeof value === 'function') return `[function ${value.name}]`
  if (typeof value !== 'object' || value === null) return value
  if (value instanceof Element) return /** @type {Element} */ (value.cloneNode()).outerHTML.replace('><', `>${value.textContent?.slice(0, 100)}<`)
  if (value instanceof Node || value === window) return String(value)
  if (value instanceof Error) return `${value.name}: ${value.message}`
  if (around.has(value)) return '[circular]'
  if (depth === 0) return '[…]'
  const inner = (/** @type {unknown} */ part) => plain(part, depth - 1, new Set([...around, value]))
  if ('toJSON' in value && typeof value.toJSON === 'function') return inner(value.toJSON())
  // The console needs only a taste of a value.
  const most = depth < 4 ? 50 : Infinity
  const items = Symbol.iterator in value ? [.../** @type {Iterable<unknown>} */ (value)] : null
  if (items) return items.slice(0, most).map(inner)
  return Object.fromEntries(Object.entries(value).slice(0, most).map(([key, part]) => [key, inner(part)]))
}

/** A value as JSON, whatever it is. @param {unknown} value */
export const toJson = (value) => JSON.stringify(plain(value, 12))?.toWellFormed() ?? 'undefined'

/** @param {unknown} value */
function inWords(value) {
  if (value instanceof Error) {
    const frames = (value.stack ?? '').split('\n').filter((line) => /:\d+:\d+\)?$/.test(line))
    return [`${value.name}: ${value.message}`, ...frames].join('\n')
  }
  // Looking into a generator would use it up.
  if (typeof value === 'object' && value !== null && 'next' in value && Symbol.iterator in value) return String(value)
  const simple = plain(value, 3)
  return typeof simple === 'string' ? simple : (JSON.stringify(simple) ?? 'undefined')
}

/** @param {unknown[]} values */
function format(values) {
  const [first, ...rest] = values
  if (typeof first !== 'string') return values.map(inWords).join(' ')
  const filled = first.replace(/%[sdifoOc]/g, (mark) => {
    if (rest.length === 0) return mark
    const value = rest.shift()
    return mark === '%c' ? '' : inWords(value)
  })
  return [filled, ...rest.map(inWords)].join(' ')
}

export function watchConsole() {
  for (const level of /** @type {const} */ (['debug', 'log', 'info', 'warn', 'error'])) {
    const write = console[level].bind(console)
    console[level] = (...values) => {
      try {
        write('%s', format(values).slice(0, 20_000).toWellFormed())
      } catch {
        write(...values)
      }
    }
  }
  const report = console.error
  addEventListener('securitypolicyviolation', (event) => {
    if (event.disposition === 'enforce') report(`The page's Content-Security-Policy blocked ${event.blockedURI} (${event.effectiveDirective})`)
  })
  addEventListener('error', (event) => {
    // A module that is served with the wrong type has a request that looks fine.
    if (event.target instanceof HTMLScriptElement && event.target.type === 'module') {
      report(`The module ${event.target.src.split('?')[0] || 'in the page'} or one of its imports didn't load`)
    }
    // Code that doesn't parse has no stack, and only this event knows where it is.
    if (event.error instanceof SyntaxError && event.filename && !event.error.stack?.includes('://')) {
      report(`Uncaught SyntaxError: ${event.error.message}\n at ${event.filename}:${event.lineno}:${event.colno}`)
    }
  }, true)
}
