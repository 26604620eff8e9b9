import { useQuery } from '@tanstack/react-query'
import { builderQuery } from '@/api/projects'
import { ErrorAlert } from '@/components/ErrorAlert'
import { Alert } from '@/components/ui/alert'
import { Button } from '@/components/ui/button'
import { Spinner } from '@/components/ui/spinner'
import { useText } from '@/i18n/language'

/** Warns if this browser can't reach the address at which previews are served. */
export function OutOfReach() {
  const t = useText().builder
  const appsUrl = useQuery(builderQuery).data?.appsUrl
  const isOutOfReach =
    appsUrl?.includes('*.localhost:') && !/^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname)
  return (
    isOutOfReach && (
      <Alert variant="warning" className="m-3">
        {t.preview.outOfReach}
      </Alert>
    )
  )
}

/** Stands in for a frame that is starting, or has failed to. */
export function NoPreview({ error, onRetry }: { error: unknown; onRetry: () => void }) {
  const { builder: t, tryAgain } = useText()
  return (
    <div className="flex min-h-0 flex-1 flex-col items-center justify-center-safe gap-3 overflow-y-auto p-6">
      <ErrorAlert error={error} className="max-w-2xl" />
      {error ? (
        <Button variant="outline" onClick={onRetry}>
          {tryAgain}
        </Button>
      ) : (
        <>
          <Spinner className="size-5 text-muted-foreground" />
          <p role="status" className="max-w-xs text-center text-muted-foreground">
            {t.preview.starting}
          </p>
        </>
      )}
    </div>
  )
}
