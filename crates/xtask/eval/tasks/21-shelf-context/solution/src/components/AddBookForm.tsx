import { useState, type SyntheticEvent } from 'react'
import { useShelf } from '../shelf'

export function AddBookForm() {
  const { add } = useShelf()
  const [title, setTitle] = useState('')
  const [author, setAuthor] = useState('')

  function submit(event: SyntheticEvent) {
    event.preventDefault()
    if (!title.trim()) return
    add({ title: title.trim(), author: author.trim() || 'Unknown' })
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
