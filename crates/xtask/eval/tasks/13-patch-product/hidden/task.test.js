import assert from 'node:assert/strict'
import { test } from 'node:test'
import { serve } from './serve.js'

const pencil = { id: 2, name: 'Pencil', price: 120, stock: 3 }

test('changes and stores only the given fields', async (t) => {
  const send = await serve(t)
  const updated = { status: 200, body: { ...pencil, name: 'Pen', stock: 0 } }
  assert.deepEqual(await send('PATCH', '/products/2', { name: ' Pen ', stock: 0, id: 1, colour: 'red' }), updated)
  assert.deepEqual(await send('GET', '/products/2'), updated)
  assert.equal((await send('GET', '/products/1')).body.name, 'Notebook')
  assert.equal((await send('PATCH', '/products/2', { price: 0 })).body.price, 0)
})

test('changes nothing on a bad request', async (t) => {
  const send = await serve(t)
  for (const [body, error] of [
    [{ name: '' }, 'Invalid name'],
    [{ name: 5 }, 'Invalid name'],
    [{ name: 'Pen', price: null }, 'Invalid price'],
    [{ price: 1, stock: '4' }, 'Invalid stock'],
    [{ colour: 'red' }, 'Nothing to update'],
    [undefined, 'Nothing to update'],
  ]) {
    assert.deepEqual(await send('PATCH', '/products/2', body), { status: 400, body: { error } })
  }
  assert.deepEqual((await send('GET', '/products/2')).body, pencil)
})

test('answers 404 for an unknown product', async (t) => {
  const send = await serve(t)
  assert.deepEqual(await send('PATCH', '/products/9', { stock: 1 }), { status: 404, body: { error: 'Product not found' } })
})

test('still needs every field to create a product', async (t) => {
  const send = await serve(t)
  assert.deepEqual(await send('POST', '/products', { name: 'Pen' }), { status: 400, body: { error: 'Invalid price' } })
})
