import type { NewBook } from './books'

export async function searchCatalog(query: string): Promise<NewBook[]> {
  const response = await fetch('/catalog.json')
  if (!response.ok) throw new Error(`The catalog answered ${response.status}`)
  const books: NewBook[] = await response.json()
  return books.filter((book) => book.title.toLowerCase().includes(query.toLowerCase()))
}
