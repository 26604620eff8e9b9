import { act, render, renderHook, screen } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { expect, test, vi } from 'vitest'
import { App } from '../src/App'
import { AddBookForm } from '../src/components/AddBookForm'
import { BookItem } from '../src/components/BookItem'
import { BookList } from '../src/components/BookList'
import { CatalogSearch } from '../src/components/CatalogSearch'
import { Header } from '../src/components/Header'
import { ShelfProvider, useShelf } from '../src/shelf'

vi.mock('../src/catalog', () => ({ searchCatalog: async () => [{ title: 'Dracula', author: 'Bram Stoker' }] }))

const book = { id: 7, title: 'Ulysses', author: 'James Joyce', read: false }
const click = async (name, role = 'button') => userEvent.click(await screen.findByRole(role, { name }))

test('the hook needs a provider', () => {
  expect(() => renderHook(() => useShelf())).toThrow('useShelf needs a ShelfProvider')
})

test('the actions are stable, and work in a batch', () => {
  const { result } = renderHook(() => useShelf(), { wrapper: ShelfProvider })
  const first = result.current
  act(() => {
    first.add({ title: 'A', author: 'a' })
    first.add({ title: 'B', author: 'b' })
    first.toggle(2)
    first.remove(1)
  })
  const { books } = result.current
  expect(books.map(({ title, read }) => [title, read])).toEqual([['Emma', true], ['Kindred', false], ['A', false], ['B', false]])
  expect(new Set(books.map(({ id }) => id)).size).toBe(4)
  for (const name of ['add', 'toggle', 'remove']) expect(result.current[name]).toBe(first[name])
})

test('the components share the shelf without props', async () => {
  render(
    <ShelfProvider initial={[book]}>
      <Header />
      <BookList />
      <AddBookForm />
      <CatalogSearch />
    </ShelfProvider>,
  )
  screen.getByText('0 of 1 read')
  await userEvent.type(screen.getByLabelText('Title'), 'Beloved{Enter}')
  await userEvent.type(screen.getByLabelText('Search the catalog'), 'd')
  await click('Add Dracula')
  await click('Dracula', 'checkbox')
  screen.getByText('1 of 3 read')
})

test('an item needs only its book', async () => {
  render(
    <ShelfProvider initial={[book]}>
      <Header />
      <BookItem book={book} />
    </ShelfProvider>,
  )
  await click('Ulysses', 'checkbox')
  screen.getByText('1 of 1 read')
  await click('Remove Ulysses')
  screen.getByText('0 of 0 read')
})

test('the app behaves as before', async () => {
  render(<App />)
  await click('Emma', 'checkbox')
  await click('Remove Kindred')
  screen.getByText('2 of 2 read')
  screen.getByText('Books this year: 12')
  screen.getByLabelText('Title')
  screen.getByLabelText('Search the catalog')
})
