export function Hero() {
  return (
    <section className="mx-auto max-w-6xl px-5">
      <div className="grid items-end overflow-hidden rounded-3xl bg-amber-800/12 md:grid-cols-2">
        <div className="p-7 md:p-12">
          <h1 className="font-serif text-4xl tracking-tight text-balance lg:text-6xl">Good things for slow mornings</h1>
          <p className="mt-4 text-balance text-stone-600">Stoneware, linen and oak, made in small batches.</p>
          <a href="#products" className="mt-6 inline-block rounded-full bg-stone-900 px-6 py-3 text-sm text-white hover:bg-amber-800">
            Shop the collection
          </a>
        </div>
        <img src="/hero.svg" alt="" width={560} height={320} className="w-full" />
      </div>
    </section>
  )
}
