import { useMutation } from '@tanstack/react-query'
import { StepForward } from 'lucide-react'
import { resumeGame } from '@/api/games'
import { chosenModel } from '@/builder/choices'
import { BusyButton } from '@/components/ui/button'
import { toastError } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { useGame } from './context'

export function ResumeButton() {
  const t = useText().games
  const { id, isBusy } = useGame().project
  const { mutate, isPending } = useMutation({
    mutationFn: () => resumeGame(id, chosenModel()),
    onError: toastError,
  })
  return (
    <BusyButton
      variant="outline"
      size="sm"
      icon={<StepForward />}
      isBusy={isPending || isBusy}
      onClick={() => mutate()}
    >
      {t.resume}
    </BusyButton>
  )
}
