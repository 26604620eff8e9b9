import { Header } from './components/Header'
import { Hero } from './components/Hero'
import { ProductGrid } from './components/ProductGrid'
import { useCart } from './hooks/useCart'

export function App() {
  const { count, add } = useCart()

  return (
    <>
      <Header cartCount={count} />
      <main>
        <Hero />
        <ProductGrid onAdd={add} />
      </main>
    </>
  )
}
