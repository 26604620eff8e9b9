import { useState } from 'react'
import type { Book } from '../books'
import { useShelf } from '../shelf'

export function BookItem({ book }: { book: Book }) {
  const { toggle, remove } = useShelf()
  const [open, setOpen] = useState(false)

  return (
    <li>
      <label>
        <input type="checkbox" checked={book.read} onChange={() => toggle(book.id)} />
        {book.title}
      </label>
      <button type="button" aria-label={`Details of ${book.title}`} aria-expanded={open} onClick={() => setOpen(!open)}>
        Details
      </button>
      <button type="button" aria-label={`Remove ${book.title}`} onClick={() => remove(book.id)}>
        Remove
      </button>
      {open && <p>By {book.author}</p>}
    </li>
  )
}
