import { CalendarCheck, Check, Inbox, Timer } from 'lucide-react'
import { useState } from 'react'

const FEATURES = [
  { Icon: Inbox, title: 'One inbox', text: 'Every request lands in one list, with an owner and a date.' },
  {
    Icon: CalendarCheck,
    title: 'A plan for the day',
    text: 'Pick what matters this morning, and let the rest wait.',
  },
  { Icon: Timer, title: 'Time to focus', text: 'Quiet hours hold back notifications until you are done.' },
]

const PLANS = [
  { name: 'Solo', price: 0, perks: ['One person', 'Three projects', 'Quiet hours'] },
  { name: 'Team', price: 8, perks: ['Up to 50 people', 'Unlimited projects', 'Shared calendars'] },
]

export function App() {
  const [hasJoined, setHasJoined] = useState(false)
  return (
    <div className="bg-linear-to-b from-brand/10 to-page to-35%">
      <header className="mx-auto flex max-w-5xl items-center gap-1 p-4">
        <span className="mr-auto text-lg font-semibold tracking-tight">Daybreak</span>
        <a href="#features" className="btn btn-ghost">
          Features
        </a>
        <a href="#pricing" className="btn btn-ghost">
          Pricing
        </a>
      </header>
      <main className="mx-auto grid max-w-5xl gap-20 px-4 py-16 sm:py-24">
        <section className="text-center">
          <h1 className="mx-auto max-w-2xl text-4xl font-semibold tracking-tight text-balance sm:text-6xl">
            Plan less, and <span className="text-brand">finish more</span>
          </h1>
          <p className="mx-auto mt-5 max-w-lg text-lg text-muted">
            A calm planner for small teams, which turns a long list into a short day.
          </p>
          {hasJoined ? (
            <p role="status" className="mt-8 leading-10 font-medium text-good">
              Thank you. You are on the list.
            </p>
          ) : (
            <form className="mx-auto mt-8 flex max-w-sm gap-2" action={() => setHasJoined(true)}>
              <input
                type="email"
                required
                aria-label="Email"
                placeholder="you@example.com"
                className="input"
              />
              <button className="btn btn-primary">Join the list</button>
            </form>
          )}
        </section>
        <section id="features" aria-label="Features" className="grid gap-4 sm:grid-cols-3">
          {FEATURES.map(({ Icon, title, text }) => (
            <article key={title} className="card">
              <Icon className="size-10 rounded-xl bg-brand/10 p-2.5 text-brand" />
              <h2 className="mt-4 font-semibold">{title}</h2>
              <p className="mt-1 text-muted">{text}</p>
            </article>
          ))}
        </section>
        <section id="pricing" className="mx-auto grid w-full max-w-2xl gap-4 sm:grid-cols-2">
          <h2 className="mb-4 text-center text-3xl font-semibold tracking-tight sm:col-span-2">
            Simple prices
          </h2>
          {PLANS.map(({ name, price, perks }) => (
            <article key={name} className="card grid gap-2 p-7">
              <h3 className="font-medium text-brand">{name}</h3>
              <p className="mb-3 text-muted">
                <span className="text-4xl font-semibold text-ink">${price}</span> a month
              </p>
              {perks.map((perk) => (
                <p key={perk} className="flex items-center gap-2">
                  <Check className="size-4 text-good" />
                  {perk}
                </p>
              ))}
            </article>
          ))}
        </section>
      </main>
    </div>
  )
}
