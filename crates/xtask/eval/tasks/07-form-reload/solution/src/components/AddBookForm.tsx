import { useState, type SyntheticEvent } from 'react'
import type { NewBook } from '../books'

export function AddBookForm({ onAdd }: { onAdd: (book: NewBook) => void }) {
  const [title, setTitle] = useState('')
  const [author, setAuthor] = useState('')

  function submit(event: SyntheticEvent) {
    event.preventDefault()
    if (!title.trim()) return
    onAdd({ title: title.trim(), author: author.trim() || 'Unknown' })
    setTitle('')
    setAuthor('')
  }

  return (
    <form onSubmit={submit}>
      <h2>New book</h2>
      <label>
        Title
        <input value={title} onChange={(event) => setTitle(event.target.value)} />
      </label>
      <label>
        Author
        <input value={author} onChange={(event) => setAuthor(event.target.value)} />
      </label>
      <button type="submit">Add book</button>
    </form>
  )
}
