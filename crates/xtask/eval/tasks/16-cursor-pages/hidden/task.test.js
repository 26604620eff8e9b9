import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createStore } from '../src/store.js'
import { serve } from './serve.js'

async function shop(t, prices) {
  const seed = prices.map((price, index) => ({ id: index + 1, name: `Item ${index + 1}`, price, stock: 1 }))
  const send = await serve(t, { store: createStore(seed) })
  const get = (query) => send('GET', `/products?${new URLSearchParams(query)}`)

  async function page(query = {}) {
    const { status, body } = await get(query)
    assert.equal(status, 200)
    return { ids: body.items.map(({ id }) => id), cursor: body.nextCursor }
  }
  return { send, get, page }
}

test('gives twenty by id unless told otherwise', async (t) => {
  const { page } = await shop(t, Array.from({ length: 22 }, (_, index) => 100 - index))
  const { ids, cursor } = await page()
  assert.deepEqual(ids, Array.from({ length: 20 }, (_, index) => index + 1))
  assert.equal(typeof cursor, 'string')
  assert.deepEqual(await page({ cursor }), { ids: [21, 22], cursor: null })
  assert.equal((await page({ limit: 50 })).ids.length, 22)
})

test('pages through equal prices, and ends on a full page', async (t) => {
  const { page } = await shop(t, [50, 1000, 50, 0, 50, 50])
  const first = await page({ sort: 'price', limit: 3 })
  assert.deepEqual(first.ids, [4, 1, 3])
  assert.deepEqual(await page({ sort: 'price', limit: 3, cursor: first.cursor }), { ids: [5, 6, 2], cursor: null })
})

test('keeps its place while products come and go', async (t) => {
  const { page, send } = await shop(t, [30, 10, 20, 20, 40])
  const { cursor } = await page({ sort: 'price', limit: 2 })
  await send('DELETE', '/products/3')
  await send('DELETE', '/products/2')
  await send('POST', '/products', { name: 'Cheap', price: 5, stock: 1 })
  await send('POST', '/products', { name: 'Dear', price: 35, stock: 1 })
  assert.deepEqual(await page({ sort: 'price', cursor }), { ids: [4, 1, 7, 5], cursor: null })
})

test('gives whole products, then an empty page when the rest is deleted', async (t) => {
  const { page, get, send } = await shop(t, [10, 20])
  const { body } = await get({ limit: 1 })
  assert.deepEqual(body.items, [{ id: 1, name: 'Item 1', price: 10, stock: 1 }])
  await send('DELETE', '/products/2')
  assert.deepEqual(await page({ cursor: body.nextCursor }), { ids: [], cursor: null })
})

test('rejects bad values', async (t) => {
  const { page, get } = await shop(t, [10, 20])
  const { cursor } = await page({ limit: 1 })
  for (const [query, error] of [
    ...['0', '51', '1.5', '2x', '-1'].map((limit) => [{ limit }, 'Invalid limit']),
    [{ sort: 'name' }, 'Invalid sort'],
    [{ cursor: 'not a cursor' }, 'Invalid cursor'],
    [{ sort: 'price', cursor }, 'Invalid cursor'],
  ]) {
    assert.deepEqual(await get(query), { status: 400, body: { error } })
  }
})
