import { useShelf } from '../shelf'

export function Header() {
  const { books } = useShelf()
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
