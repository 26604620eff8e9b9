import { createContext, useContext, useMemo, useState, type ReactNode } from 'react'
import { initialBooks, nextId, type Book, type NewBook } from './books'

interface Shelf {
  books: Book[]
  add: (book: NewBook) => void
  toggle: (id: number) => void
  remove: (id: number) => void
}

const ShelfContext = createContext<Shelf | undefined>(undefined)

export function ShelfProvider({ initial = initialBooks, children }: { initial?: Book[]; children: ReactNode }) {
  const [books, setBooks] = useState(initial)
  const actions = useMemo<Omit<Shelf, 'books'>>(
    () => ({
      add: (book) => setBooks((all) => [...all, { ...book, id: nextId(all), read: false }]),
      toggle: (id) => setBooks((all) => all.map((book) => (book.id === id ? { ...book, read: !book.read } : book))),
      remove: (id) => setBooks((all) => all.filter((book) => book.id !== id)),
    }),
    [],
  )

  return <ShelfContext value={{ books, ...actions }}>{children}</ShelfContext>
}

export function useShelf(): Shelf {
  const shelf = useContext(ShelfContext)
  if (!shelf) throw new Error('useShelf needs a ShelfProvider')
  return shelf
}
