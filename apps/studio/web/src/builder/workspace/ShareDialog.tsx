import { useMutation } from '@tanstack/react-query'
import { ExternalLink } from 'lucide-react'
import { setShared } from '@/api/projects'
import type { Project } from '@/api/types'
import { CopyButton } from '@/components/CopyButton'
import { ErrorAlert } from '@/components/ErrorAlert'
import { Alert } from '@/components/ui/alert'
import { BusyButton, Button, IconButton } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { Input } from '@/components/ui/input'
import { useText } from '@/i18n/language'

export function ShareDialog({
  project: { id, head, share, hasDatabase },
  onClose,
}: {
  project: Project
  onClose: () => void
}) {
  const t = useText().builder.share
  const { mutate, isPending, variables, error } = useMutation({
    mutationFn: (isShared: boolean) => setShared(id, isShared),
  })
  return (
    <Dialog title={t.title} description={share ? t.showing(share.version) : t.lead} onClose={onClose}>
      <div className="mt-4 flex flex-col gap-3">
        {share && (
          <div className="flex items-center gap-1">
            <Input readOnly aria-label={t.link} value={share.url} onFocus={({ target }) => target.select()} />
            <CopyButton label={t.copy} text={share.url} />
            <IconButton asChild label={t.visit}>
              <a href={share.url} target="_blank" rel="noopener noreferrer">
                <ExternalLink />
              </a>
            </IconButton>
          </div>
        )}
        {share?.url.includes('.localhost:') && <Alert>{t.onlyHere}</Alert>}
        {hasDatabase && <Alert variant="warning">{t.database}</Alert>}
        <ErrorAlert error={error} />
        <div className="mt-1 flex flex-wrap justify-end gap-2">
          {share && (
            <BusyButton
              variant="ghost"
              className="mr-auto text-destructive"
              isBusy={isPending && !variables}
              onClick={() => mutate(false)}
            >
              {t.revoke}
            </BusyButton>
          )}
          <Button variant="outline" onClick={onClose}>
            {t.close}
          </Button>
          {share?.version !== head && (
            <BusyButton isBusy={isPending && variables} onClick={() => mutate(true)}>
              {share ? t.update(head) : t.create}
            </BusyButton>
          )}
        </div>
      </div>
    </Dialog>
  )
}
