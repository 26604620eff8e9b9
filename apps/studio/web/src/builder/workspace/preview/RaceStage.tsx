import { CircleX } from 'lucide-react'
import type { Card } from '@/api/types'
import { BusyButton } from '@/components/ui/button'
import { Empty } from '@/components/ui/empty'
import { formatCompact } from '@/i18n/format'
import { useText } from '@/i18n/language'
import { useAnswer, VerdictBadge, type BodyOf } from '../cards/parts'
import { AppFrame } from './AppFrame'

type Props = { card: Card; body: BodyOf<'race'>; appsUrl: string; isPhone: boolean }

export function RaceStage({ card, body: { entries }, appsUrl, isPhone }: Props) {
  const { builder: t, locale } = useText()
  const { mutate, isPending } = useAnswer(card)
  return (
    <div className="flex min-h-0 flex-1 max-md:flex-col max-md:divide-y md:divide-x">
      {entries.map(({ model, version, verdict, tokens, label }) => (
        <div key={version} className="flex min-h-0 min-w-0 flex-1 flex-col">
          <div className="flex items-center gap-2 border-b py-2 pr-2 pl-3">
            <span className="truncate font-medium">{model}</span>
            <VerdictBadge verdict={verdict} />
            <span className="mr-auto truncate text-xs text-muted-foreground">
              {t.tokens(formatCompact(tokens, locale))}
            </span>
            <BusyButton actsOnce size="sm" isBusy={isPending} onClick={() => mutate({ keep: version })}>
              {t.race.keep(version)}
            </BusyButton>
          </div>
          {label ? (
            <AppFrame url={appsUrl.replace('*', label)} title={model} isPhone={isPhone} />
          ) : (
            <Empty icon={CircleX} title={t.race.noBuild} />
          )}
        </div>
      ))}
    </div>
  )
}
