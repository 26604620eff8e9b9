import { toast } from 'sonner'
import { type AnyReason, ApiError } from '@/api/ApiError'
import type { Refusal } from '@/api/types'
import { currentText, type Dictionary } from './language'

/** `summary` is in the user's language. `cause` is a tool's own text, such as a compiler's, and is often empty. */
type Description = { summary: string; cause: string }

export function describeReason(reason: AnyReason, t: Dictionary): string {
  // A page that was opened before an upgrade may meet a kind that it doesn't know.
  const sentence = t.reasons[reason.kind] ?? t.reasons.unexpected
  // TypeScript can't see that the sentence and the reason are of the same kind.
  return typeof sentence === 'string' ? sentence : sentence(reason as never)
}

/** Describes a failure that the server has stored, such as a reply's or a build's. */
export function describeProblem({ reason }: Refusal, t: Dictionary): Description {
  return { summary: describeReason(reason, t), cause: causeOf(reason) }
}

/** Describes anything that was thrown. */
export function describeError(error: unknown, t: Dictionary): Description {
  if (error instanceof ApiError) {
    return { summary: describeReason(error.reason, t), cause: causeOf(error.reason) }
  }
  return { summary: describeReason({ kind: 'unexpected' }, t), cause: String(error) }
}

export function toastError(error: unknown) {
  const { summary, cause } = describeError(error, currentText())
  toast.error(summary, { description: cause || undefined, duration: 8000 })
}

function causeOf(reason: AnyReason) {
  // Its sentence already says, in the user's language, what its `why` says in English.
  if (reason.kind === 'unreadable_document') return ''
  if ('output' in reason) return reason.output
  return 'why' in reason ? reason.why : ''
}
