export interface NewBook {
  title: string
  author: string
}

export interface Book extends NewBook {
  id: number
  read: boolean
}

export const initialBooks: Book[] = [
  { id: 1, title: 'Dune', author: 'Frank Herbert', read: true },
  { id: 2, title: 'Emma', author: 'Jane Austen', read: false },
  { id: 3, title: 'Kindred', author: 'Octavia Butler', read: false },
]

export function nextId(books: Book[]): number {
  return Math.max(0, ...books.map((book) => book.id)) + 1
}
