import { useState } from 'react'
import type { Book } from '../books'
import { BookItem } from './BookItem'

const FILTERS = ['All', 'Unread', 'Read'] as const

interface Props {
  books: Book[]
  onToggle: (id: number) => void
  onRemove: (id: number) => void
}

export function BookList({ books, onToggle, onRemove }: Props) {
  const [filter, setFilter] = useState<(typeof FILTERS)[number]>('All')
  const shown = books.filter((book) => filter === 'All' || book.read === (filter === 'Read'))

  return (
    <section>
      <h2>Your books</h2>
      {FILTERS.map((name) => (
        <button key={name} type="button" aria-pressed={name === filter} onClick={() => setFilter(name)}>
          {name}
        </button>
      ))}
      {shown.length === 0 ? (
        <p>{books.length === 0 ? 'Your shelf is empty.' : 'No books match this filter.'}</p>
      ) : (
        <ul aria-label="Books">
          {shown.map((book) => (
            <BookItem key={book.id} book={book} onToggle={onToggle} onRemove={onRemove} />
          ))}
        </ul>
      )}
    </section>
  )
}
