import { useState } from 'react'
import { flushSync } from 'react-dom'
import { initialBooks, nextId, type Book, type NewBook } from './books'
import { AddBookForm } from './components/AddBookForm'
import { BookList } from './components/BookList'
import { CatalogSearch } from './components/CatalogSearch'
import { ConfirmDialog } from './components/ConfirmDialog'
import { Header } from './components/Header'
import { ReadingGoal } from './components/ReadingGoal'

/** Renders the update first, because the element to focus may not exist before it. */
function updateAndFocus(id: string, update: () => void) {
  flushSync(update)
  document.getElementById(id)?.focus()
}

export function App() {
  const [books, setBooks] = useState(initialBooks)
  const [asked, setAsked] = useState<Book>()
  const [removed, setRemoved] = useState<{ book: Book; index: number }>()

  function add(book: NewBook) {
    setBooks((current) => [...current, { ...book, id: nextId(current), read: false }])
  }

  function toggle(id: number) {
    setBooks((current) => current.map((book) => (book.id === id ? { ...book, read: !book.read } : book)))
  }

  function remove(book: Book) {
    const index = books.findIndex(({ id }) => id === book.id)
    const neighbour = books[index + 1] ?? books[index - 1]
    updateAndFocus(neighbour ? `remove-${neighbour.id}` : 'title', () => {
      setBooks(books.toSpliced(index, 1))
      setRemoved({ book, index })
      setAsked(undefined)
    })
  }

  function restore(book: Book, index: number) {
    // A book added since the removal may have taken the old id.
    const id = nextId(books)
    updateAndFocus(`read-${id}`, () => {
      setBooks(books.toSpliced(index, 0, { ...book, id }))
      setRemoved(undefined)
    })
  }

  return (
    <>
      <Header books={books} />
      <main>
        <BookList books={books} onToggle={toggle} onRemove={(id) => setAsked(books.find((book) => book.id === id))} />
        {removed && (
          <button type="button" onClick={() => restore(removed.book, removed.index)}>
            Undo
          </button>
        )}
        <AddBookForm onAdd={add} />
        <CatalogSearch onAdd={add} />
        <ReadingGoal />
      </main>
      {asked && (
        <ConfirmDialog
          question={`Remove ${asked.title}?`}
          onCancel={() => updateAndFocus(`remove-${asked.id}`, () => setAsked(undefined))}
          onConfirm={() => remove(asked)}
        />
      )}
    </>
  )
}
