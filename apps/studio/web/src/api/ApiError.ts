import type { Code } from './types'

/** The server's refusal, or `offline` if it gave no answer. */
export class ApiError extends Error {
  readonly code: Code | 'offline'

  constructor(code: Code | 'offline', cause = '') {
    super(cause)
    this.code = code
  }
}

export function hasCode(error: unknown, ...codes: ApiError['code'][]) {
  return error instanceof ApiError && codes.includes(error.code)
}

/** Whether the same request may succeed later. */
export function isTransient(error: unknown) {
  return hasCode(error, 'offline', 'unavailable', 'internal')
}
