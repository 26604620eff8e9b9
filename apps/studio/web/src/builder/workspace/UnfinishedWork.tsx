import { useMutation } from '@tanstack/react-query'
import { Play, RotateCw, Wrench } from 'lucide-react'
import { startWork } from '@/api/projects'
import { Alert } from '@/components/ui/alert'
import { BusyButton } from '@/components/ui/button'
import { toastError } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { chosenModel } from '../choices'
import { useWorkspace } from './context'
import { isHeld, useRestore, useVersions } from './versions'

const ICONS = { continue: <Play />, mend: <Wrench />, restart: <RotateCw /> }

/** Ends the timeline with what the user can do about work that failed or was stopped. */
export function UnfinishedWork() {
  const t = useText().builder
  const { project, show } = useWorkspace()
  const { id, head, resume, isBusy } = project
  const [newest] = useVersions(project)
  const held = newest && isHeld(project, newest) ? newest : undefined
  const restoring = useRestore(project, () => show('preview'))
  const resuming = useMutation({
    mutationFn: () => startWork(id, 'retry', chosenModel()),
    onError: toastError,
  })
  if (isBusy || (!resume && !held)) return null

  return (
    <div className="flex flex-col gap-2 pb-2 pl-9.5">
      {held && <Alert>{t.versions.held(held.number, head, held.verdict === 'failed')}</Alert>}
      <div className="flex flex-wrap gap-2">
        {resume && (
          <BusyButton
            actsOnce
            size="sm"
            icon={ICONS[resume]}
            isBusy={resuming.isPending}
            onClick={() => resuming.mutate()}
          >
            {t.resume[resume]}
          </BusyButton>
        )}
        {held && (
          <BusyButton
            actsOnce
            variant="outline"
            size="sm"
            isBusy={restoring.isPending}
            onClick={() => restoring.mutate(held.number)}
          >
            {t.versions.useAnyway}
          </BusyButton>
        )}
      </div>
    </div>
  )
}
