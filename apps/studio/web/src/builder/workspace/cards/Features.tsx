import { Check, Minus, Pencil, Plus } from 'lucide-react'
import { useState } from 'react'
import type { Card, Feature } from '@/api/types'
import { BusyButton, Button, IconButton } from '@/components/ui/button'
import { cn } from '@/components/ui/cn'
import { Input, Textarea } from '@/components/ui/input'
import { useText } from '@/i18n/language'
import { useAnswer, useCardDraft, type BodyOf } from './parts'

type Props = { card: Card; body: BodyOf<'features'> }

export function Features({ card, body }: Props) {
  const t = useText().builder.features
  const [draft, setDraft] = useCardDraft<Feature[]>(card)
  if (card.status === 'waiting') {
    return <Choosing card={card} features={draft ?? body.features} onChange={setDraft} />
  }
  return (
    <ul className="flex flex-col gap-1 rounded-xl border bg-card px-3 py-2.5">
      {body.features.map(({ title, isWanted }) => {
        const isApproved = isWanted && card.status === 'done'
        return (
          <li
            key={title}
            className={cn('flex gap-2 wrap-anywhere', !isApproved && 'text-muted-foreground line-through')}
          >
            {isApproved ? (
              <Check className="mt-0.5 text-primary" />
            ) : (
              <Minus role="img" aria-label={t.declined} className="mt-0.5" />
            )}
            {title}
          </li>
        )
      })}
    </ul>
  )
}

type ChoosingProps = { card: Card; features: Feature[]; onChange: (features: Feature[]) => void }

function Choosing({ card, features, onChange }: ChoosingProps) {
  const t = useText().builder.features
  const { mutate, isPending } = useAnswer(card)
  const [edited, setEdited] = useState<number>()
  const wanted = features.filter(({ title, isWanted }) => isWanted && title.trim()).length
  const change = (index: number, news: Partial<Feature>) =>
    onChange(features.map((old, at) => (at === index ? { ...old, ...news } : old)))

  function add() {
    onChange([...features, { title: '', detail: '', isWanted: true }])
    setEdited(features.length)
  }

  return (
    <>
      <ul className="divide-y rounded-xl border bg-card">
        {features.map(({ title, detail, isWanted }, index) => (
          <li key={index} className="flex items-start gap-1 py-2 pr-1.5 pl-3">
            {edited === index ? (
              <div className="flex flex-1 flex-col gap-2 py-1">
                <Input
                  autoFocus
                  aria-label={t.title}
                  placeholder={t.title}
                  maxLength={200}
                  value={title}
                  onChange={({ target }) => change(index, { title: target.value })}
                />
                <Textarea
                  aria-label={t.detail}
                  placeholder={t.detail}
                  rows={3}
                  value={detail}
                  onChange={({ target }) => change(index, { detail: target.value })}
                />
              </div>
            ) : (
              <label className="flex min-w-0 flex-1 cursor-pointer gap-2.5 py-1 pointer-coarse:min-h-11">
                <input
                  type="checkbox"
                  className="mt-0.5 size-4 shrink-0 accent-primary"
                  checked={isWanted}
                  onChange={({ target }) => change(index, { isWanted: target.checked })}
                />
                <span
                  className={cn('min-w-0 font-medium wrap-anywhere', !isWanted && 'text-muted-foreground')}
                >
                  {title || t.title} <span className="block font-normal text-muted-foreground">{detail}</span>
                </span>
              </label>
            )}
            <IconButton
              label={edited === index ? t.done : t.edit(title)}
              onClick={() => setEdited(edited === index ? undefined : index)}
            >
              {edited === index ? <Check /> : <Pencil className="size-3.5" />}
            </IconButton>
          </li>
        ))}
      </ul>
      <div className="flex flex-wrap gap-2">
        <BusyButton
          actsOnce
          size="sm"
          isBusy={isPending}
          disabled={wanted === 0}
          onClick={() => mutate({ features })}
        >
          {t.approve(wanted)}
        </BusyButton>
        <Button size="sm" variant="ghost" onClick={add}>
          <Plus />
          {t.add}
        </Button>
      </div>
    </>
  )
}
