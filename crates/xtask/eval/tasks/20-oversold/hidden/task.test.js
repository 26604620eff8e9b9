import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import { createStore } from '../src/store.js'
import { serve } from './serve.js'

/** A store that takes its time, so that simultaneous requests overlap. */
function slowStore() {
  const store = createStore()
  const slow = (method) => async (argument) => {
    await setTimeout(20)
    return store[method](argument)
  }
  return { ...store, get: slow('get'), save: slow('save') }
}

test('sells no more than the stock', async (t) => {
  const send = await serve(t, { store: slowStore() })
  const answers = await Promise.all(Array.from({ length: 6 }, () => send('POST', '/orders', { productId: 2, quantity: 1 })))
  assert.deepEqual(answers.map(({ status }) => status).sort((a, b) => a - b), [201, 201, 201, 409, 409, 409])
  assert.equal((await send('GET', '/products/2')).body.stock, 0)
})

test('counts every simultaneous order', async (t) => {
  const send = await serve(t, { store: slowStore() })
  const answers = await Promise.all([1, 2, 3].map((quantity) => send('POST', '/orders', { productId: 1, quantity })))
  assert.deepEqual(answers.map(({ body }) => body.total), [450, 900, 1350])
  assert.equal(new Set(answers.map(({ body }) => body.id)).size, 3)
  assert.equal((await send('GET', '/products/1')).body.stock, 4)
})

test('takes orders after refused ones', async (t) => {
  const send = await serve(t)
  const order = (productId, quantity) => send('POST', '/orders', { productId, quantity })
  assert.deepEqual(await order(2, 4), { status: 409, body: { error: 'Not enough stock' } })
  assert.deepEqual(await order(9, 1), { status: 404, body: { error: 'Product not found' } })
  assert.deepEqual(await order(2, 0), { status: 400, body: { error: 'Invalid quantity' } })
  assert.deepEqual(await order(2, 3), { status: 201, body: { id: 1, productId: 2, quantity: 3, total: 360 } })
})
