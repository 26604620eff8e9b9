import { AddBookForm } from './components/AddBookForm'
import { BookList } from './components/BookList'
import { CatalogSearch } from './components/CatalogSearch'
import { Header } from './components/Header'
import { ReadingGoal } from './components/ReadingGoal'
import { ShelfProvider } from './shelf'

export function App() {
  return (
    <ShelfProvider>
      <Header />
      <main>
        <BookList />
        <AddBookForm />
        <CatalogSearch />
        <ReadingGoal />
      </main>
    </ShelfProvider>
  )
}
