import { Minus, Plus } from 'lucide-react'
import { useState } from 'react'
import { PRODUCTS } from './products'

const ROOMS = ['All', ...new Set(PRODUCTS.map(({ room }) => room))]

export function App() {
  const [room, setRoom] = useState('All')
  const [counts, setCounts] = useState<Record<string, number>>({})
  const add = (name: string, more: number) =>
    setCounts((old) => ({ ...old, [name]: (old[name] ?? 0) + more }))
  const inCart = PRODUCTS.filter(({ name }) => counts[name] > 0)
  return (
    <main className="mx-auto grid max-w-6xl items-start gap-6 p-4 sm:p-8 lg:grid-cols-[1fr_18rem]">
      <header className="flex flex-wrap items-center gap-2 lg:col-span-2">
        <h1 className="mr-auto text-3xl font-semibold tracking-tight">Things for the home</h1>
        {ROOMS.map((name) => (
          <button
            key={name}
            aria-pressed={name === room}
            className={name === room ? 'btn btn-primary' : 'btn'}
            onClick={() => setRoom(name)}
          >
            {name}
          </button>
        ))}
      </header>
      <ul className="grid grid-cols-2 gap-4 sm:grid-cols-3">
        {PRODUCTS.filter((product) => room === 'All' || product.room === room).map(
          ({ name, price, Icon, tint }) => (
            <li key={name} className="card p-3">
              <div className={`grid aspect-4/3 place-items-center rounded-xl ${tint}`}>
                <Icon className="size-16" strokeWidth={1.25} />
              </div>
              <div className="mt-3 flex items-center justify-between gap-2 px-1">
                <h2 className="font-medium">
                  {name}
                  <span className="block font-normal text-muted">${price}</span>
                </h2>
                <button aria-label={`Add ${name}`} className="btn btn-icon" onClick={() => add(name, 1)}>
                  <Plus />
                </button>
              </div>
            </li>
          ),
        )}
      </ul>
      <section className="card grid gap-2">
        <h2 className="font-semibold">Cart</h2>
        {inCart.length === 0 && <p className="text-sm text-muted">Nothing here yet.</p>}
        {inCart.map(({ name }) => (
          <p key={name} className="flex items-center justify-between text-sm">
            {counts[name]} × {name}
            <button
              aria-label={`Remove ${name}`}
              className="btn btn-ghost btn-icon"
              onClick={() => add(name, -1)}
            >
              <Minus />
            </button>
          </p>
        ))}
        <p className="mt-2 flex justify-between border-t pt-3 font-semibold">
          Total <span>${inCart.reduce((sum, { name, price }) => sum + price * counts[name], 0)}</span>
        </p>
      </section>
    </main>
  )
}
