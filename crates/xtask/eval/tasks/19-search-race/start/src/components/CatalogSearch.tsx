import { useState } from 'react'
import type { NewBook } from '../books'
import { searchCatalog } from '../catalog'

export function CatalogSearch({ onAdd }: { onAdd: (book: NewBook) => void }) {
  const [query, setQuery] = useState('')
  const [books, setBooks] = useState<NewBook[]>([])
  const [searching, setSearching] = useState(false)
  const [failed, setFailed] = useState(false)

  async function search(text: string) {
    setQuery(text)
    if (!text.trim()) return setBooks([])
    setSearching(true)
    try {
      setBooks(await searchCatalog(text.trim()))
      setSearching(false)
    } catch {
      setFailed(true)
    }
  }

  return (
    <section>
      <h2>Catalog</h2>
      <label>
        Search the catalog
        <input type="search" value={query} onChange={(event) => search(event.target.value)} />
      </label>
      {searching && <p>Searching…</p>}
      {failed && <p role="alert">The search failed.</p>}
      <ul aria-label="Results">
        {books.map((book) => (
          <li key={book.title}>
            <button type="button" onClick={() => onAdd(book)}>
              Add {book.title}
            </button>
          </li>
        ))}
      </ul>
    </section>
  )
}
