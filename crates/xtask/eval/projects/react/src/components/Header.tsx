import type { Book } from '../books'

export function Header({ books }: { books: Book[] }) {
  const read = books.filter((book) => book.read).length

  return (
    <header>
      <h1>Bookshelf</h1>
      <p>
        {read} of {books.length} read
      </p>
    </header>
  )
}
