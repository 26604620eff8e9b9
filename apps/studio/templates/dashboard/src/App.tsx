import { ChartSpline } from 'lucide-react'
import { useState } from 'react'
import { Area, AreaChart, CartesianGrid, ResponsiveContainer, Tooltip, XAxis, YAxis } from 'recharts'
import { CHANNELS, money, period, type Day } from './data'

const FIGURES = [
  { key: 'revenue', label: 'Revenue' },
  { key: 'orders', label: 'Orders' },
  { key: 'visitors', label: 'Visitors' },
] as const
const AXIS = { tickLine: false, axisLine: false, tick: { fill: 'var(--color-muted)', fontSize: 12 } }

const total = (days: Day[], key: (typeof FIGURES)[number]['key']) =>
  days.reduce((sum, day) => sum + day[key], 0)

export function App() {
  const [length, setLength] = useState(30)
  const [days, before] = [period(length), period(length, length)]
  return (
    <main className="mx-auto grid max-w-6xl gap-4 p-4 sm:p-8">
      <header className="mb-2 flex flex-wrap items-center gap-3">
        <ChartSpline className="size-10 rounded-xl bg-brand p-2.5 text-on-brand" />
        <h1 className="mr-auto text-2xl font-semibold tracking-tight">Sales overview</h1>
        <select
          aria-label="Period"
          className="input w-auto"
          value={length}
          onChange={({ target }) => setLength(Number(target.value))}
        >
          {[7, 30, 90].map((count) => (
            <option key={count} value={count}>{`Last ${count} days`}</option>
          ))}
        </select>
      </header>
      <dl className="grid gap-4 sm:grid-cols-3">
        {FIGURES.map(({ key, label }) => {
          const change = total(days, key) / total(before, key) - 1
          return (
            <div key={key} className="card">
              <dt className="text-sm text-muted">{label}</dt>
              <dd className="mt-1 flex flex-wrap items-center justify-between gap-2 text-3xl font-semibold tabular-nums">
                {key === 'revenue'
                  ? money.format(total(days, key))
                  : total(days, key).toLocaleString('en-US')}
                <span className={`badge ${change < 0 ? 'bg-bad/10 text-bad' : 'bg-good/10 text-good'}`}>
                  {change.toLocaleString('en-US', { style: 'percent', signDisplay: 'always' })}
                </span>
              </dd>
            </div>
          )
        })}
      </dl>
      <div className="grid gap-4 lg:grid-cols-3">
        <section className="card lg:col-span-2">
          <h2 className="mb-4 font-semibold">Revenue by day</h2>
          <ResponsiveContainer width="100%" height={320}>
            <AreaChart data={days}>
              <CartesianGrid vertical={false} stroke="var(--color-line)" />
              <XAxis dataKey="day" minTickGap={32} {...AXIS} />
              <YAxis tickFormatter={(value) => money.format(value)} {...AXIS} />
              <Tooltip formatter={(value) => money.format(Number(value))} />
              <Area
                dataKey="revenue"
                type="monotone"
                stroke="var(--color-brand)"
                strokeWidth={2}
                fill="var(--color-brand)"
                fillOpacity={0.1}
                isAnimationActive={false}
              />
            </AreaChart>
          </ResponsiveContainer>
        </section>
        <section className="card flex flex-col justify-between gap-5">
          <h2 className="font-semibold">Revenue by channel</h2>
          {CHANNELS.map(({ name, share }) => (
            <div key={name}>
              <p className="mb-2 flex justify-between text-sm">
                {name}{' '}
                <span className="text-muted tabular-nums">
                  {money.format(total(days, 'revenue') * share)}
                </span>
              </p>
              <div className="h-2 rounded-full bg-subtle">
                <div className="h-2 rounded-full bg-brand" style={{ width: `${share * 100}%` }} />
              </div>
            </div>
          ))}
        </section>
      </div>
    </main>
  )
}
