import assert from 'node:assert/strict'
import { once } from 'node:events'
import { test } from 'node:test'
import { createApp } from '../src/app.js'

async function serve(t) {
  const server = createApp().listen(0, '127.0.0.1')
  t.after(() => server.close())
  await once(server, 'listening')
  return `http://127.0.0.1:${server.address().port}`
}

const post = (url, body) =>
  fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) })

test('reports its health', async (t) => {
  const response = await fetch(`${await serve(t)}/health`)
  assert.deepEqual(await response.json(), { status: 'ok' })
})

test('rejects a product without a name', async (t) => {
  const response = await post(`${await serve(t)}/products`, { price: 100, stock: 1 })
  assert.equal(response.status, 400)
  assert.deepEqual(await response.json(), { error: 'Invalid name' })
})

test('totals an order', async (t) => {
  const response = await post(`${await serve(t)}/orders`, { productId: 1, quantity: 2 })
  assert.equal(response.status, 201)
  assert.equal((await response.json()).total, 900)
})
