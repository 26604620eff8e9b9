import { useMutation } from '@tanstack/react-query'
import { Check, Circle, CircleHelp, X } from 'lucide-react'
import { useEffect, type ReactNode } from 'react'
import { answerCard } from '@/api/projects'
import type { Card, CardAnswer, CardBody, Progress, Verdict } from '@/api/types'
import { Badge } from '@/components/ui/badge'
import { Spinner } from '@/components/ui/spinner'
import { toastError } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { useDraft } from '@/state/draft'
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
  passed: 'success',
  failed: 'destructive',
  unverified: 'warning',
  unfinished: 'secondary',
} as const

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

export function VerdictBadge({
  verdict,
  names,
}: {
  verdict: Verdict | null
  names?: Record<Verdict, string>
}) {
  const t = useText().builder
  return verdict && <Badge variant={VERDICTS[verdict]}>{(names ?? t.verdicts)[verdict]}</Badge>
}

export function UserWords({ text, children }: { text: string; children?: ReactNode }) {
  return (
    <li className="mt-2 mb-4 flex max-w-[88%] flex-col items-end self-end">
      <p className="rounded-2xl bg-accent px-3.5 py-2 leading-6 wrap-anywhere whitespace-pre-wrap">{text}</p>
      {children}
    </li>
  )
}

/** Out of 10. It belongs in a `dl`. */
export function Score({ name, score }: { name: string; score: number }) {
  return (
    <div className="flex flex-wrap items-baseline justify-between gap-y-1">
      <dt className="text-xs text-muted-foreground">{name}</dt>
      <dd className="font-semibold tabular-nums">{score}/10</dd>
      <dd aria-hidden className="h-1.5 w-full rounded-full bg-accent">
        <div
          className={`h-full rounded-full ${score < 5 ? 'bg-destructive' : score < 8 ? 'bg-warning' : 'bg-success'}`}
          style={{ width: `${score * 10}%` }}
        />
      </dd>
    </div>
  )
}

export function SourceLink({ file, line }: Place) {
  const { openSource } = useWorkspace()
  return (
    <button
      type="button"
      className="min-w-0 truncate rounded-sm text-left font-mono text-xs leading-6 hover:text-primary hover:underline pointer-coarse:min-h-11"
      onClick={() => openSource({ file, line })}
    >
      {line ? `${file}:${line}` : file}
    </button>
  )
}

/** What the user has made of a card so far, or null. It is kept for as long as the card waits. */
export function useCardDraft<T>({ position, status }: Card) {
  const { id } = useWorkspace().project
  const [draft, setDraft] = useDraft<T | null>(`project.${id}.card.${position}`, null)
  useEffect(() => {
    if (status !== 'waiting' && draft !== null) setDraft(null)
  }, [status, draft, setDraft])
  return [draft, setDraft] as const
}

export function useAnswer({ position }: Card) {
  const { id, isBusy } = useWorkspace().project
  const mutationFn = (answer: CardAnswer) => answerCard(id, position, { ...answer, ...chosenModel() })
  const { mutate, isPending } = useMutation({ mutationFn, onError: toastError })
  return { mutate, isPending: isPending || isBusy }
}
