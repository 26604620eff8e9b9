import assert from 'node:assert/strict'
import { test } from 'node:test'
import { serve } from './serve.js'

test('answers with the version', async (t) => {
  const send = await serve(t)
  assert.deepEqual(await send('GET', '/version'), { status: 200, body: { version: '1.0.0' } })
})

test('keeps the other routes', async (t) => {
  const send = await serve(t)
  assert.deepEqual(await send('GET', '/health'), { status: 200, body: { status: 'ok' } })
  assert.equal((await send('GET', '/products')).body.length, 3)
  assert.deepEqual(await send('GET', '/nothing'), { status: 404, body: { error: 'Not found' } })
})
