import type { Refusal } from '@/api/types'
import { Alert } from '@/components/ui/alert'
import { describeProblem } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { Diagnostics } from '../Diagnostics'
import { isFaultOfGame } from '../works'

export function Problem({ problem }: { problem: Refusal }) {
  const { summary, cause } = describeProblem(problem, useText())
  return (
    <div data-problem={problem.code} className="flex flex-col gap-2 text-xs leading-5">
      <Alert variant={isFaultOfGame(problem) ? 'destructive' : 'warning'}>{summary}</Alert>
      {cause && <Diagnostics lines={cause.split('\n')} />}
    </div>
  )
}
