export function App() {
  return (
    <main className="grid min-h-screen place-content-center gap-2 p-6 text-center">
      <h1 className="text-3xl font-semibold">New app</h1>
      <p className="text-stone-600">The first page goes here.</p>
    </main>
  )
}
