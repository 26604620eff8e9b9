import { toast } from 'sonner'
import { ApiError, hasCode } from '@/api/ApiError'
import { currentText, type Dictionary } from './language'

/** Under these codes the server's English says more than the translation can. */
const TELLING_CODES = [
  'bad_input',
  'bad_username',
  'unreadable_file',
  'too_large',
  'too_many_attempts',
  'build_failed',
  'token_limit',
  'model_failed',
  'unavailable',
] as const

export function describeError(error: unknown, t: Dictionary) {
  if (!(error instanceof ApiError)) return { summary: t.errors.unexpected, cause: String(error) }
  const cause = hasCode(error, ...TELLING_CODES) ? error.message : ''
  return { summary: t.errors[error.code] ?? error.message, cause }
}

export function toastError(error: unknown) {
  const { summary, cause } = describeError(error, currentText())
  toast.error(summary, { description: cause || undefined, duration: 8000 })
}
