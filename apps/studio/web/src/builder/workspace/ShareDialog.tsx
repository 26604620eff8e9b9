import { useMutation, useQuery } from '@tanstack/react-query'
import { ExternalLink } from 'lucide-react'
import { designQuery } from '@/api/games'
import { setShared } from '@/api/projects'
import type { Project } from '@/api/types'
import { CopyButton } from '@/components/CopyButton'
import { ErrorAlert } from '@/components/ErrorAlert'
import { Alert } from '@/components/ui/alert'
import { BusyButton, Button, IconButton } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { Input } from '@/components/ui/input'
import { useText } from '@/i18n/language'
import { isGame } from '../kinds'

export function ShareDialog({ project, onClose }: { project: Project; onClose: () => void }) {
  const { builder, games } = useText()
  const t = isGame(project) ? { ...builder.share, ...games.share } : builder.share
  const { id, head, verdict, share, hasDatabase } = project
  const isUnplayable =
    useQuery({ ...designQuery(project, head), enabled: isGame(project) }).data?.isPlayable === false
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
        {isUnplayable && <Alert variant="warning">{games.notShareable}</Alert>}
        {verdict !== 'passed' && !isUnplayable && (
          <Alert variant="warning">{builder.share.warnings[verdict ?? 'unchecked'](head)}</Alert>
        )}
        <ErrorAlert error={error} />
        <div className="mt-1 flex flex-wrap justify-end gap-2">
          {share && (
            <BusyButton
              actsOnce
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
            <BusyButton
              actsOnce
              isBusy={isPending && variables}
              disabled={isUnplayable}
              onClick={() => mutate(true)}
            >
              {share ? t.update(head) : t.create}
            </BusyButton>
          )}
        </div>
      </div>
    </Dialog>
  )
}
