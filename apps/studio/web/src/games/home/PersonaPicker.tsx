import { useQuery } from '@tanstack/react-query'
import { Baby, Coffee, Joystick, PenLine, Swords, TramFront, UserRound, type LucideIcon } from 'lucide-react'
import { outlineQuery } from '@/api/games'
import { Button } from '@/components/ui/button'
import { Input } from '@/components/ui/input'
import { useText } from '@/i18n/language'

const ICONS: Record<string, LucideIcon> = {
  commuter: TramFront,
  cosy: Coffee,
  child: Baby,
  strategist: Swords,
  arcade: Joystick,
}
const CHIP =
  'rounded-full border font-normal aria-pressed:border-primary/40 aria-pressed:bg-primary/10 aria-pressed:text-primary'

/** A preset's name, or the user's own words. */
export type Persona = { words: string; isOwn: boolean }

type Props = { persona: Persona | null; onChange: (persona: Persona | null) => void }

/** Pressing the chosen chip again leaves the player to the designer. */
export function PersonaPicker({ persona, onChange }: Props) {
  const t = useText().games
  const presets = useQuery(outlineQuery).data?.personas ?? Object.keys(t.personas)
  const isOwn = persona?.isOwn ?? false
  const preset = isOwn ? undefined : persona?.words
  return (
    <div role="group" aria-label={t.player} className="mx-4 mt-5 flex flex-col gap-2 border-t pt-3">
      <div className="flex flex-wrap items-center gap-1.5">
        <span className="mr-1.5 font-medium max-sm:w-full">{t.player}</span>
        {presets.map((name) => {
          const Icon = ICONS[name] ?? UserRound
          return (
            <Button
              key={name}
              variant="ghost"
              size="sm"
              className={CHIP}
              title={t.personas[name]?.hint}
              aria-pressed={name === preset}
              onClick={() => onChange(name === preset ? null : { words: name, isOwn: false })}
            >
              <Icon />
              {t.personas[name]?.name ?? name}
            </Button>
          )
        })}
        <Button
          variant="ghost"
          size="sm"
          className={CHIP}
          aria-pressed={isOwn}
          onClick={() => onChange(isOwn ? null : { words: '', isOwn: true })}
        >
          <PenLine />
          {t.ownWords}
        </Button>
      </div>
      {isOwn ? (
        <Input
          aria-label={t.describePlayer}
          placeholder={t.playerExample}
          value={persona?.words}
          onChange={({ target }) => onChange({ words: target.value, isOwn })}
        />
      ) : (
        <p aria-live="polite" className="text-muted-foreground">
          {preset ? t.personas[preset]?.hint : t.anyPlayer}
        </p>
      )}
    </div>
  )
}
