import type { Product } from '../data/products'
import { formatPrice } from '../lib/formatPrice'

interface ProductCardProps {
  product: Product
  onAdd: () => void
}

export function ProductCard({ product, onAdd }: ProductCardProps) {
  return (
    <article>
      <img src={product.image} alt="" className="aspect-square w-full rounded-2xl object-cover sm:aspect-5/3" />
      <div className="mt-3 flex flex-col justify-between gap-2 sm:flex-row sm:items-center">
        <div>
          <h3 className="font-medium">{product.name}</h3>
          <p className="text-sm text-stone-600">{formatPrice(product.price)}</p>
        </div>
        <button onClick={onAdd} className="rounded-full border border-stone-300 px-4 py-2 text-sm hover:bg-stone-900 hover:text-white">
          Add to cart
        </button>
      </div>
    </article>
  )
}
