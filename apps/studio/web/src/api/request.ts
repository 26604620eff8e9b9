import { ApiError, hasCode } from './ApiError'
import { queryClient } from './queryClient'
import type { Refusal } from './types'

type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'

// Each of these queries holds null while its cookie is missing, which brings up its sign-in form.
export const USER_SESSION = ['me'] as const
export const ADMIN_SESSION = ['admin', 'settings'] as const

/** These do no harm when they are sent again, and an old answer to them would be wrong. */
const REPEATABLE = /\/(preview|spare|check|stop|share|site)$/

const unansweredKeys = new Map<string, string>()

/** An action that is repeated before its answer has come keeps its key, so the server does it once. */
function keyOf(action: string) {
  // `randomUUID` is missing from a page that is served without TLS.
  const key = unansweredKeys.get(action) ?? crypto.getRandomValues(new Uint32Array(4)).join('-')
  unansweredKeys.set(action, key)
  return key
}

/** Sends a Blob as it is and any other body as JSON. Throws an ApiError unless the server agrees. */
export async function request(method: Method, path: string, body?: object, signal?: AbortSignal) {
  const { content, headers } = encode(body)
  const action = `${method} ${path} ${content}`
  if (method !== 'GET' && !REPEATABLE.test(path)) headers['Idempotency-Key'] = keyOf(action)

  const response = await fetch(`/api${path}`, { method, signal, headers, body: content }).catch(() => {
    throw new ApiError('offline')
  })
  // A proxy that gives up with a 5xx may have passed the request on.
  if (response.status < 500) unansweredKeys.delete(action)
  if (response.ok) return response

  const error = await readRefusal(response)
  if (hasCode(error, 'signed_out', 'admin_only')) {
    queryClient.setQueryData(path.startsWith('/admin') ? ADMIN_SESSION : USER_SESSION, null)
  }
  throw error
}

export async function requestJson<T>(method: Method, path: string, body?: object): Promise<T> {
  return (await request(method, path, body)).json()
}

export function nullIfSignedOut(error: unknown) {
  if (hasCode(error, 'signed_out', 'admin_only')) return null
  throw error
}

function encode(body?: object): { content?: Blob | string; headers: Record<string, string> } {
  if (!body) return { headers: {} }
  if (body instanceof Blob) return { content: body, headers: { 'Content-Type': 'application/octet-stream' } }
  return { content: JSON.stringify(body), headers: { 'Content-Type': 'application/json' } }
}

async function readRefusal(response: Response) {
  const refusal: Partial<Refusal> | null = await response.json().catch(() => null)
  if (refusal?.code && refusal.reason) return new ApiError({ code: refusal.code, reason: refusal.reason })
  // A proxy in front of the server answers in its own way.
  if (response.status === 413) return new ApiError({ code: 'too_large', reason: { kind: 'too_large_for_proxy' } })
  return new ApiError('offline')
}
