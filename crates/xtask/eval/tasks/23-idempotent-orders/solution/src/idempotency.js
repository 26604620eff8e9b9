import { HttpError } from './errors.js'

const LIFETIME = 24 * 60 * 60 * 1000

/**
 * Makes a function that runs a task once for each key, and shares its result with repeats.
 * @param {() => number} now
 * @returns {(key: string, fingerprint: string, task: () => Promise<object>) => Promise<{ result: object, repeated: boolean }>}
 */
export function createOnce(now) {
  /** @type {Map<string, { fingerprint: string, result: Promise<object>, expires: number }>} */
  const entries = new Map()

  return async (key, fingerprint, task) => {
    for (const [old, { expires }] of entries) if (expires <= now()) entries.delete(old)

    const known = entries.get(key)
    if (known) {
      if (known.fingerprint !== fingerprint) throw new HttpError(422, 'Idempotency key reused')
      return { result: await known.result, repeated: true }
    }

    // Stored before the first await, so that a simultaneous repeat finds it.
    const entry = { fingerprint, result: task(), expires: Infinity }
    entries.set(key, entry)
    try {
      const result = await entry.result
      entry.expires = now() + LIFETIME
      return { result, repeated: false }
    } catch (error) {
      entries.delete(key)
      throw error
    }
  }
}
