import { useMutation } from '@tanstack/react-query'
import { Check, Circle, CircleHelp, X } from 'lucide-react'
import { answerCard } from '@/api/projects'
import type { Card, CardAnswer, CardBody, Progress, Verdict } from '@/api/types'
import { cn } from '@/components/ui/cn'
import { Spinner } from '@/components/ui/spinner'
import { toastError } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { chosenModel } from '../../choices'
import { useWorkspace, type Place } from '../context'

export type BodyOf<Type> = Extract<CardBody, { type: Type }>

const MARKS = {
  pending: <Circle className="p-0.5 text-input" />,
  running: <Spinner className="text-primary" />,
  passed: <Check className="text-success" />,
  failed: <X className="text-destructive" />,
  unavailable: <CircleHelp className="text-warning" />,
}

const VERDICTS = {
  passed: 'bg-success/10 text-success',
  failed: 'bg-destructive/10 text-destructive',
  unverified: 'bg-warning/10 text-warning',
  unfinished: 'bg-muted text-muted-foreground',
}

/** What a card that has ended left running is shown as not done. */
export function Mark({ progress, card }: { progress: Progress; card: Card }) {
  const t = useText().builder
  const shown = progress === 'running' && card.status !== 'running' ? 'pending' : progress
  return (
    <span role="img" aria-label={t.progress[shown]} className="flex h-5 shrink-0 items-center">
      {MARKS[shown]}
    </span>
  )
}

export function VerdictBadge({ verdict }: { verdict: Verdict | null }) {
  const t = useText().builder
  if (!verdict) return null
  return (
    <span className={cn('rounded-md px-1.5 py-0.5 text-xs font-medium whitespace-nowrap', VERDICTS[verdict])}>
      {t.verdicts[verdict]}
    </span>
  )
}

export function SourceLink({ file, line }: Place) {
  const { openSource } = useWorkspace()
  return (
    <button
      type="button"
      className="min-w-0 truncate rounded-sm text-left font-mono text-xs leading-6 hover:text-primary hover:underline"
      onClick={() => openSource({ file, line })}
    >
      {line ? `${file}:${line}` : file}
    </button>
  )
}

export function useAnswer({ position }: Card) {
  const { id, isBusy } = useWorkspace().project
  const mutationFn = (answer: CardAnswer) => answerCard(id, position, { ...answer, ...chosenModel() })
  const { mutate, isPending } = useMutation({ mutationFn, onError: toastError })
  return { mutate, isPending: isPending || isBusy }
}
