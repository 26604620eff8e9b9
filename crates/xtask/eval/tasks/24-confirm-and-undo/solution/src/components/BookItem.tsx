import { useState } from 'react'
import type { Book } from '../books'

interface Props {
  book: Book
  onToggle: (id: number) => void
  onRemove: (id: number) => void
}

export function BookItem({ book, onToggle, onRemove }: Props) {
  const [open, setOpen] = useState(false)

  return (
    <li>
      <label>
        <input id={`read-${book.id}`} type="checkbox" checked={book.read} onChange={() => onToggle(book.id)} />
        {book.title}
      </label>
      <button type="button" aria-label={`Details of ${book.title}`} aria-expanded={open} onClick={() => setOpen(!open)}>
        Details
      </button>
      <button id={`remove-${book.id}`} type="button" aria-label={`Remove ${book.title}`} onClick={() => onRemove(book.id)}>
        Remove
      </button>
      {open && <p>By {book.author}</p>}
    </li>
  )
}
