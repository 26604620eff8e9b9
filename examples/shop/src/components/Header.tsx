import { ShoppingBag } from 'lucide-react'

interface HeaderProps {
  cartCount: number
}

export function Header({ cartCount }: HeaderProps) {
  return (
    <header className="sticky top-0 z-10 bg-stone-50">
      <div className="mx-auto flex h-16 max-w-6xl items-center justify-between px-5">
        <a href="/" className="font-serif text-2xl tracking-tight">Hearth</a>
        <p role="status" className="flex items-center gap-2 text-sm font-medium">
          <ShoppingBag size={18} />
          Cart ({cartCount})
        </p>
      </div>
    </header>
  )
}
