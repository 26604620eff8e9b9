import { useShelf } from '../shelf'
import { BookItem } from './BookItem'

export function BookList() {
  const { books } = useShelf()

  return (
    <section>
      <h2>Your books</h2>
      {books.length === 0 ? (
        <p>Your shelf is empty.</p>
      ) : (
        <ul aria-label="Books">
          {books.map((book) => (
            <BookItem key={book.id} book={book} />
          ))}
        </ul>
      )}
    </section>
  )
}
