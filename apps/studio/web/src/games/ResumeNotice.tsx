import { useMutation } from '@tanstack/react-query'
import { StepForward } from 'lucide-react'
import { resumeGame } from '@/api/games'
import { chosenModel } from '@/builder/choices'
import { BusyButton } from '@/components/ui/button'
import { cn } from '@/components/ui/cn'
import { toastError } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { useGame } from './context'

/** Offers Resume, and says what it would do. The server alone decides whether there is work to finish. */
export function ResumeNotice({ className }: { className?: string }) {
  const t = useText().games
  const { id, resume } = useGame().project
  const { mutate, isPending } = useMutation({
    mutationFn: () => resumeGame(id, chosenModel()),
    onError: toastError,
  })
  if (!resume) return null
  return (
    <div className={cn('flex shrink-0 items-center justify-between gap-3 px-3 py-2', className)}>
      <p className="text-muted-foreground">{t.resumeHints[resume]}</p>
      <BusyButton
        actsOnce
        variant="outline"
        size="sm"
        icon={<StepForward />}
        isBusy={isPending}
        onClick={() => mutate()}
      >
        {t.resume}
      </BusyButton>
    </div>
  )
}
