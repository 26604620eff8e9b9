import type { ReactNode } from 'react'
import { hasCode } from '@/api/ApiError'
import { useText } from '@/i18n/language'
import { ErrorAlert } from './ErrorAlert'
import { Button } from './ui/button'
import { cn } from './ui/cn'
import { Spinner } from './ui/spinner'

const FRAME = 'flex flex-col items-center justify-center gap-3 px-3 py-12'

type Props<T> = {
  query: { data: T | undefined; error: unknown; refetch: () => unknown }
  /** For the loading and error states. */
  className?: string
  children: (data: T) => ReactNode
}

/** A query's data once there is any. A refresh that fails leaves the older data showing. */
export function Loaded<T>({ query, className, children }: Props<T>) {
  const t = useText()
  if (query.data !== undefined) return children(query.data)
  if (!query.error) return <Loading className={className} />

  return (
    <div className={cn(FRAME, className)}>
      <ErrorAlert error={query.error} />
      {!hasCode(query.error, 'not_found') && (
        <Button variant="outline" onClick={() => query.refetch()}>
          {t.tryAgain}
        </Button>
      )}
    </div>
  )
}

export function Loading({ className }: { className?: string }) {
  const t = useText()

  return (
    <div role="status" className={cn(FRAME, className)}>
      <Spinner className="size-5 text-muted-foreground" />
      <span className="sr-only">{t.loading}</span>
    </div>
  )
}
