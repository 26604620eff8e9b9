import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import { createStore } from '../src/store.js'
import { serve } from './serve.js'

const HOUR = 60 * 60 * 1000
const reused = { status: 422, body: { error: 'Idempotency key reused' } }
const statuses = (answers) => answers.map(({ status }) => status).sort((a, b) => a - b)

/** A store that takes its time, so that simultaneous requests overlap. */
function slowStore() {
  const store = createStore()
  const slow = (method) => async (argument) => {
    await setTimeout(20)
    return store[method](argument)
  }
  return { ...store, get: slow('get'), save: slow('save') }
}

async function shop(t, options) {
  const send = await serve(t, options)
  return {
    order: (key, productId, quantity, extra) =>
      send('POST', '/orders', { ...extra, productId, quantity }, key && { 'idempotency-key': key }),
    stock: async (id) => (await send('GET', `/products/${id}`)).body.stock,
  }
}

test('repeats an order, even when it took the last stock', async (t) => {
  const { order, stock } = await shop(t)
  const body = { id: 1, productId: 2, quantity: 3, total: 360 }
  assert.deepEqual(await order('a', 2, 3), { status: 201, body })
  assert.deepEqual(await order('a', 2, 1), reused)
  assert.deepEqual(await order('a', 1, 3), reused)
  assert.equal((await order('a', 2, 0)).status, 400)
  assert.deepEqual(await order('a', 2, 3, { attempt: 2 }), { status: 200, body })
  assert.deepEqual([await stock(1), await stock(2)], [10, 0])
})

test('places simultaneous repeats once', async (t) => {
  const { order, stock } = await shop(t, { store: slowStore() })
  const answers = await Promise.all([order('a', 1, 2), order('a', 1, 2), order('a', 1, 2)])
  assert.deepEqual(statuses(answers), [200, 200, 201])
  for (const { body } of answers) assert.deepEqual(body, { id: 1, productId: 1, quantity: 2, total: 900 })
  assert.equal(await stock(1), 8)
  assert.deepEqual(statuses(await Promise.all([order('b', 1, 1), order('b', 2, 1)])), [201, 422])
})

test('frees the key of a failed order', async (t) => {
  const { order } = await shop(t, { store: slowStore() })
  assert.deepEqual(statuses(await Promise.all([order('a', 2, 4), order('a', 2, 4)])), [409, 409])
  assert.equal((await order('a', 9, 1)).status, 404)
  assert.equal((await order('a', 2, 1)).status, 201)
})

test('forgets a key a day after its order', async (t) => {
  let time = 0
  const { order } = await shop(t, { now: () => time })
  await order('a', 1, 1)
  time = 24 * HOUR - 1
  assert.equal((await order('a', 1, 1)).status, 200)
  time = 24 * HOUR + 1
  assert.equal((await order('a', 1, 2)).status, 201)
  assert.equal((await order('a', 1, 2)).status, 200)
})

test('keeps keys, apps and requests without a key apart', async (t) => {
  const { order, stock } = await shop(t)
  for (const key of ['a', 'constructor', undefined, undefined]) assert.equal((await order(key, 1, 1)).status, 201)
  assert.equal(await stock(1), 6)
  assert.equal((await (await shop(t)).order('a', 1, 1)).status, 201)
})

test('still sells no more than the stock', async (t) => {
  const { order } = await shop(t, { store: slowStore() })
  assert.deepEqual(statuses(await Promise.all([order('a', 2, 2), order('b', 2, 2), order(undefined, 2, 2)])), [201, 409, 409])
})
