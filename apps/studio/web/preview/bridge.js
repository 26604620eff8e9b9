// Runs first in a previewed page. In the workspace's frame, it reports the console and lets an element be picked.
import { createPicker } from '../../../../crates/mcp-web/src/page/picker.js'

if (window.parent !== window) {
  const MAX_TEXT = 4000

  /** @param {object} message */
  const tell = (message) => window.parent.postMessage(message, '*')

  /** @param {unknown} value */
  const inWords = (value) => {
    if (value instanceof Error) {
      const frame = value.stack?.match(/\/(src\/[^?:\s]+)/)?.[1]
      return frame ? `${value} (${frame})` : String(value)
    }
    try {
      return typeof value === 'object' ? JSON.stringify(value) : String(value)
    } catch {
      return Object.prototype.toString.call(value)
    }
  }

  /**
   * @param {string} level
   * @param {unknown[]} values
   */
  const log = (level, [first, ...rest]) => {
    const filled = inWords(first).replace(/%[sdifoOc]/g, (mark) => {
      if (typeof first !== 'string' || rest.length === 0) return mark
      const value = inWords(rest.shift())
      return mark === '%c' ? '' : value
    })
    const text = [filled, ...rest.map(inWords)].join(' ').slice(0, MAX_TEXT)
    if (!text.startsWith('Download the React DevTools')) tell({ studio: 'console', level, text })
  }

  for (const level of /** @type {const} */ (['log', 'info', 'warn', 'error'])) {
    const original = console[level]
    console[level] = (...values) => {
      log(level, values)
      original.apply(console, values)
    }
  }
  addEventListener('unhandledrejection', ({ reason }) => log('error', [reason]))
  addEventListener(
    'error',
    ({ error, message, target }) => {
      const address = target instanceof Element && (target.getAttribute('src') ?? target.getAttribute('href'))
      log('error', [address ? `Failed to load ${address}` : (error ?? message)])
    },
    true,
  )

  /** @param {Element | null} element */
  const sourceOf = (element) => {
    for (; element; element = element.parentElement) {
      const [, file, line] = element.getAttribute('data-source')?.match(/^(.+):(\d+)$/) ?? []
      /** @type {{ file: string, line: number } | undefined} */
      const place = file
        ? { file: decodeURI(file), line: Number(line) }
        : Reflect.get(element, '__svelte_meta')?.loc
      if (place && !place.file.includes('node_modules'))
        return { element, file: place.file, line: place.line }
    }
  }

  const picker = createPicker({
    choose: (element) => sourceOf(element)?.element,
    onPick(element) {
      const { file, line } = sourceOf(element) ?? {}
      const name = (element.getAttribute('aria-label') ?? element.textContent).trim().slice(0, 40)
      tell({ studio: 'picked', file, line, label: `<${element.localName}> ${name}`.trim() })
    },
    onCancel: () => tell({ studio: 'unpicked' }),
  })
  addEventListener('message', ({ source, data }) => {
    if (source === window.parent && data?.studio === 'pick') picker.turn(data.isOn)
  })
  tell({ studio: 'loaded' })
}
