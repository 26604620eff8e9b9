import assert from 'node:assert/strict'
import { once } from 'node:events'
import { test } from 'node:test'
import { createApp } from '../src/app.js'

const message = { deliveryId: 'd-1', from: 'ada', text: 'Hello' }
const accepted = (deliveryId) => ({ status: 202, body: { deliveryId, status: 'accepted' } })
const rejected = (...fields) => ({ status: 400, body: { error: { code: 'invalid_body', fields } } })

/** Starts a new app, and returns a function that delivers a body to it. */
async function start(t) {
  const server = createApp().listen(0)
  t.after(() => server.close())
  await once(server, 'listening')

  return async (body) => {
    const response = await fetch(`http://127.0.0.1:${server.address().port}/webhooks/messages`, {
      method: 'POST',
      ...(body && { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }),
    })
    const isJson = response.headers.get('content-type')?.includes('json')
    return { status: response.status, body: isJson ? await response.json() : await response.text() }
  }
}

test('accepts new deliveries', async (t) => {
  const deliver = await start(t)
  assert.deepEqual(await deliver(message), accepted('d-1'))
  assert.deepEqual(await deliver({ ...message, deliveryId: 'd-2' }), accepted('d-2'))
})

test('answers a repeated delivery as a duplicate', async (t) => {
  const deliver = await start(t)
  await deliver(message)
  assert.deepEqual(await deliver(message), { status: 200, body: { deliveryId: 'd-1', status: 'duplicate' } })
})

test('names every bad field', async (t) => {
  const deliver = await start(t)
  assert.deepEqual(await deliver({ deliveryId: 'd-1', text: '  ' }), rejected('from', 'text'))
  assert.deepEqual(await deliver({ ...message, deliveryId: 7 }), rejected('deliveryId'))
})

test('rejects a request without a body', async (t) => {
  const deliver = await start(t)
  assert.deepEqual(await deliver(), rejected('deliveryId', 'from', 'text'))
})

test('accepts an id that was rejected before', async (t) => {
  const deliver = await start(t)
  await deliver({ ...message, text: '' })
  assert.deepEqual(await deliver(message), accepted('d-1'))
})

test('shares no deliveries between apps', async (t) => {
  const first = await start(t)
  const second = await start(t)
  await first(message)
  assert.deepEqual(await second(message), accepted('d-1'))
})
