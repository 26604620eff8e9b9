import { describeError } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { Alert } from './ui/alert'

export function ErrorAlert({ error, className }: { error: unknown; className?: string }) {
  const t = useText()
  if (!error) return null
  const { summary, cause } = describeError(error, t)
  return (
    <Alert variant="destructive" cause={cause} className={className}>
      {summary}
    </Alert>
  )
}
