import type { Book } from '../books'
import { BookItem } from './BookItem'

interface Props {
  books: Book[]
  onToggle: (id: number) => void
  onRemove: (id: number) => void
}

export function BookList({ books, onToggle, onRemove }: Props) {
  return (
    <section>
      <h2>Your books</h2>
      {books.length === 0 ? (
        <p>Your shelf is empty.</p>
      ) : (
        <ul aria-label="Books">
          {books.map((book, index) => (
            <BookItem key={index} book={book} onToggle={onToggle} onRemove={onRemove} />
          ))}
        </ul>
      )}
    </section>
  )
}
