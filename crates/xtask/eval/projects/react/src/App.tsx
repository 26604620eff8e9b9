import { useState } from 'react'
import { initialBooks, nextId, type NewBook } from './books'
import { AddBookForm } from './components/AddBookForm'
import { BookList } from './components/BookList'
import { CatalogSearch } from './components/CatalogSearch'
import { Header } from './components/Header'
import { ReadingGoal } from './components/ReadingGoal'

export function App() {
  const [books, setBooks] = useState(initialBooks)

  function add(book: NewBook) {
    setBooks((current) => [...current, { ...book, id: nextId(current), read: false }])
  }

  function toggle(id: number) {
    setBooks((current) => current.map((book) => (book.id === id ? { ...book, read: !book.read } : book)))
  }

  function remove(id: number) {
    setBooks((current) => current.filter((book) => book.id !== id))
  }

  return (
    <>
      <Header books={books} />
      <main>
        <BookList books={books} onToggle={toggle} onRemove={remove} />
        <AddBookForm onAdd={add} />
        <CatalogSearch onAdd={add} />
        <ReadingGoal />
      </main>
    </>
  )
}
