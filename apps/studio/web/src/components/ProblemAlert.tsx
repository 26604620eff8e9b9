import type { Refusal } from '@/api/types'
import { describeProblem } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { Alert } from './ui/alert'

/** Shows a failure that the server has stored. `ErrorAlert` shows one that was thrown. */
export function ProblemAlert({ problem, className }: { problem: Refusal; className?: string }) {
  const { summary, cause } = describeProblem(problem, useText())
  return (
    <Alert variant="destructive" cause={cause} className={className}>
      {summary}
    </Alert>
  )
}
