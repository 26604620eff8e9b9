import { act, fireEvent, render, screen, waitFor } from '@testing-library/react'
import { beforeEach, expect, test, vi } from 'vitest'
import { searchCatalog } from '../src/catalog'
import { CatalogSearch } from '../src/components/CatalogSearch'

vi.mock('../src/catalog', () => ({ searchCatalog: vi.fn() }))

const onAdd = vi.fn()
const type = (value) => fireEvent.change(screen.getByLabelText('Search the catalog'), { target: { value } })
const shown = () => screen.queryAllByText(/^(Add |Searching…|The search failed)/).map((node) => node.textContent)

/** Types a query, and returns the means to settle its request. */
async function search(query) {
  let request
  searchCatalog.mockImplementation(() => new Promise((resolve, reject) => (request = { resolve, reject })))
  type(query)
  await waitFor(() => expect(request).toBeDefined())
  return {
    find: (title) => act(async () => request.resolve([{ title, author: 'Someone' }])),
    fail: () => act(async () => request.reject(new Error('offline'))),
  }
}

beforeEach(() => {
  render(<CatalogSearch onAdd={onAdd} />)
})

test.each(['find', 'fail'])('ignores an old search that ends last (%s)', async (end) => {
  const old = await search('m')
  await (await search('mo')).find('Moby-Dick')
  await old[end]('Middlemarch')
  expect(shown()).toEqual(['Add Moby-Dick'])
})

test.each(['find', 'fail'])('ignores an old search that ends first (%s)', async (end) => {
  const old = await search('m')
  await search('mo')
  await old[end]('Middlemarch')
  expect(shown()).toEqual(['Searching…'])
})

test('shows nothing once the box is cleared', async () => {
  const old = await search('m')
  type('')
  expect(shown()).toEqual([])
  await old.find('Middlemarch')
  expect(shown()).toEqual([])
})

test('drops the last results or error when the text changes', async () => {
  await (await search('m')).find('Middlemarch')
  const failing = await search('d')
  expect(shown()).toEqual(['Searching…'])
  await failing.fail()
  expect(shown()).toEqual(['The search failed.'])
  const working = await search('dr')
  expect(shown()).toEqual(['Searching…'])
  await working.find('Dracula')
  expect(shown()).toEqual(['Add Dracula'])
  fireEvent.click(screen.getByRole('button', { name: 'Add Dracula' }))
  expect(onAdd).toHaveBeenCalledWith({ title: 'Dracula', author: 'Someone' })
})
