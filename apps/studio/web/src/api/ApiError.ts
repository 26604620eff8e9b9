import type { Code, Reason } from './types'

/** The server's reasons, and those that the page finds when the server gives none. */
export type AnyReason =
  | Reason
  | { kind: 'offline' }
  | { kind: 'too_large_for_proxy' }
  | { kind: 'draft_file_lost'; name: string }
  | { kind: 'unexpected' }

type AnyRefusal = { code: Code | 'offline'; reason: AnyReason }

/** The server's refusal, or `offline` if it gave no answer. */
export class ApiError extends Error {
  readonly code: AnyRefusal['code']
  readonly reason: AnyReason

  constructor(refusal: AnyRefusal | 'offline') {
    const { code, reason }: AnyRefusal =
      refusal === 'offline' ? { code: 'offline', reason: { kind: 'offline' } } : refusal
    super(reason.kind)
    this.code = code
    this.reason = reason
  }
}

export function hasCode(error: unknown, ...codes: ApiError['code'][]) {
  return error instanceof ApiError && codes.includes(error.code)
}

/** Whether the same request may succeed later. */
export function isTransient(error: unknown) {
  return hasCode(error, 'offline', 'unavailable', 'internal')
}
