import assert from 'node:assert/strict'
import { test } from 'node:test'
import { serve } from './serve.js'

test('finds products by id', async (t) => {
  const send = await serve(t)
  assert.deepEqual(await send('GET', '/products/1'), {
    status: 200,
    body: { id: 1, name: 'Notebook', price: 450, stock: 10 },
  })
  assert.equal((await send('GET', '/products/2')).body.name, 'Pencil')
})

test('still answers 404 for a product that is gone or unknown', async (t) => {
  const send = await serve(t)
  assert.equal((await send('DELETE', '/products/2')).status, 204)
  for (const id of [2, 99, 'abc']) {
    assert.deepEqual(await send('GET', `/products/${id}`), { status: 404, body: { error: 'Product not found' } })
  }
})
