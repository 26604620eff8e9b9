import { useEffect, useState } from 'react'
import type { NewBook } from '../books'
import { searchCatalog } from '../catalog'

interface Answer {
  term: string
  books: NewBook[]
  failed: boolean
}

export function CatalogSearch({ onAdd }: { onAdd: (book: NewBook) => void }) {
  const [query, setQuery] = useState('')
  const [answer, setAnswer] = useState<Answer>()
  const term = query.trim()

  useEffect(() => {
    if (!term) return
    let current = true
    searchCatalog(term).then(
      (books) => current && setAnswer({ term, books, failed: false }),
      () => current && setAnswer({ term, books: [], failed: true }),
    )
    return () => {
      current = false
    }
  }, [term])

  const shown = answer?.term === term ? answer : undefined

  return (
    <section>
      <h2>Catalog</h2>
      <label>
        Search the catalog
        <input type="search" value={query} onChange={(event) => setQuery(event.target.value)} />
      </label>
      {term && !shown && <p>Searching…</p>}
      {shown?.failed && <p role="alert">The search failed.</p>}
      <ul aria-label="Results">
        {shown?.books.map((book) => (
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
