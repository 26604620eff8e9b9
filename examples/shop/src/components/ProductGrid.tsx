import { products } from '../data/products'
import { ProductCard } from './ProductCard'

interface ProductGridProps {
  onAdd: () => void
}

export function ProductGrid({ onAdd }: ProductGridProps) {
  return (
    <section id="products" className="mx-auto max-w-6xl scroll-mt-10 px-5 py-10">
      <h2 className="font-serif text-3xl tracking-tight">The collection</h2>
      <div className="mt-5 grid grid-cols-2 gap-x-5 gap-y-8 md:grid-cols-3">
        {products.map((product) => (
          <ProductCard key={product.id} product={product} onAdd={onAdd} />
        ))}
      </div>
    </section>
  )
}
