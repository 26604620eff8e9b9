import type { Card } from '@/api/types'
import { BusyButton, Button } from '@/components/ui/button'
import { Textarea } from '@/components/ui/input'
import { useText } from '@/i18n/language'
import { useAnswer, useCardDraft, type BodyOf } from './parts'

/** `edited` is set while the user rewrites the option that is chosen. */
type Choice = { chosen: number; edited?: string }

export function Prompts({
  card,
  body: { original, options, picked },
}: {
  card: Card
  body: BodyOf<'prompts'>
}) {
  const t = useText().builder.prompts
  const { mutate, isPending } = useAnswer(card)
  const [choice, setChoice] = useCardDraft<Choice>(card)
  const { chosen, edited } = choice ?? { chosen: 0 }
  const setEdited = (text?: string) => setChoice({ chosen, edited: text })

  if (card.status !== 'waiting') {
    if (picked === null) return null
    return (
      <p className="rounded-xl border bg-card px-3 py-2 leading-6 wrap-anywhere text-muted-foreground">
        {picked === original ? t.skipped : picked}
      </p>
    )
  }
  const prompt = edited ?? options[chosen]?.prompt ?? ''
  return (
    <>
      {edited === undefined ? (
        <fieldset aria-label={t.label} className="flex min-w-0 flex-col gap-2">
          {options.map((option, index) => (
            <label
              key={index}
              className="flex cursor-pointer gap-2.5 rounded-xl border bg-card p-3 has-checked:border-primary has-checked:ring-1 has-checked:ring-primary"
            >
              <input
                type="radio"
                name={`prompt-${card.position}`}
                className="mt-0.5 size-4 shrink-0 accent-primary"
                checked={index === chosen}
                onChange={() => setChoice({ chosen: index })}
              />
              <span className="min-w-0 font-medium wrap-anywhere">
                {option.title}{' '}
                <span className="mt-0.5 block font-normal text-muted-foreground">{option.prompt}</span>
              </span>
            </label>
          ))}
        </fieldset>
      ) : (
        <Textarea
          autoFocus
          rows={7}
          aria-label={t.edited}
          value={edited}
          onChange={({ target }) => setEdited(target.value)}
        />
      )}
      <div className="flex flex-wrap gap-2">
        <BusyButton
          actsOnce
          size="sm"
          isBusy={isPending}
          disabled={!prompt.trim()}
          onClick={() => mutate({ prompt })}
        >
          {t.use}
        </BusyButton>
        <Button
          size="sm"
          variant="outline"
          onClick={() => setEdited(edited === undefined ? prompt : undefined)}
        >
          {edited === undefined ? t.edit : t.back}
        </Button>
        <Button
          actsOnce
          size="sm"
          variant="ghost"
          disabled={isPending}
          onClick={() => mutate({ prompt: original })}
        >
          {t.skip}
        </Button>
      </div>
    </>
  )
}
