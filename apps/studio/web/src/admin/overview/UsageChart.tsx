import { useState } from 'react'
import type { Day } from '@/api/types'
import { Button } from '@/components/ui/button'
import { Card } from '@/components/ui/card'
import { formatCompact, formatDay } from '@/i18n/format'
import { useText } from '@/i18n/language'

const MEASURES = ['replies', 'tokens'] as const

type Measure = (typeof MEASURES)[number]

export function UsageChart({ days }: { days: Day[] }) {
  const t = useText().admin.overview
  const [measure, setMeasure] = useState<Measure>('replies')

  return (
    <Card>
      <div className="mb-7 flex items-center justify-between gap-3">
        <h3 className="font-medium">{t.chart}</h3>
        <div className="flex rounded-lg bg-muted p-0.5">
          {MEASURES.map((name) => (
            <Button
              key={name}
              variant="ghost"
              size="sm"
              aria-pressed={name === measure}
              className="h-7 rounded-md aria-pressed:bg-background aria-pressed:text-foreground aria-pressed:shadow-xs"
              onClick={() => setMeasure(name)}
            >
              {t.measures[name]}
            </Button>
          ))}
        </div>
      </div>
      <Bars days={days} measure={measure} />
      <details className="mt-4">
        <summary className="w-fit rounded-sm text-muted-foreground hover:text-foreground pointer-coarse:py-3">
          {t.showTable}
        </summary>
        <DayTable days={days} />
      </details>
    </Card>
  )
}

function Bars({ days, measure }: { days: Day[]; measure: Measure }) {
  const { admin, locale } = useText()
  const t = admin.overview
  const total = days.reduce((sum, day) => sum + day[measure], 0)
  const top = roundUp(Math.max(0, ...days.map((day) => day[measure])))
  const labelled = [days[0], days[Math.floor(days.length / 2)], days.at(-1)]

  return (
    <div
      role="img"
      aria-label={t.chartSummary(t.measures[measure], total.toLocaleString(locale))}
      className="grid grid-cols-[auto_1fr] gap-x-3 gap-y-2 text-xs text-muted-foreground tabular-nums"
    >
      <div className="-my-2 flex flex-col justify-between text-right">
        {[top, top / 2, 0].map((tick) => (
          <span key={tick}>{formatCompact(tick, locale)}</span>
        ))}
      </div>
      <div className="relative flex h-48 gap-0.5 border-y sm:gap-1.5">
        {total > 0 ? (
          <div className="absolute inset-x-0 top-1/2 border-t" />
        ) : (
          <p className="absolute inset-0 grid place-items-center text-sm">{t.noActivity}</p>
        )}
        {days.map((day) => (
          <div
            key={day.date}
            title={`${formatDay(day.date, locale)}: ${day[measure].toLocaleString(locale)}`}
            className="relative flex flex-1 items-end hover:bg-accent/60"
          >
            <div
              className="w-full rounded-t-[3px] bg-primary"
              style={{ height: day[measure] && `max(2px, ${(day[measure] / top) * 100}%)` }}
            />
          </div>
        ))}
      </div>
      <div className="col-start-2 flex justify-between">
        {labelled.map((day, index) => (
          <span key={index}>{day && formatDay(day.date, locale)}</span>
        ))}
      </div>
    </div>
  )
}

function DayTable({ days }: { days: Day[] }) {
  const { admin, locale } = useText()
  const t = admin.overview

  return (
    <table className="mt-2 w-full text-right tabular-nums">
      <thead>
        <tr className="*:py-2 *:font-medium">
          <th className="text-left">{t.day}</th>
          {MEASURES.map((name) => (
            <th key={name}>{t.measures[name]}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {days.toReversed().map((day) => (
          <tr key={day.date} className="border-t *:py-1.5">
            <th scope="row" className="text-left font-normal">
              {formatDay(day.date, locale)}
            </th>
            {MEASURES.map((name) => (
              <td key={name}>{day[name].toLocaleString(locale)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}

/** A round number for the top of the axis, whose half is whole. */
function roundUp(highest: number) {
  const half = Math.max(highest / 2, 1)
  const step = 10 ** Math.floor(Math.log10(half))
  return Math.ceil(half / step) * step * 2
}
