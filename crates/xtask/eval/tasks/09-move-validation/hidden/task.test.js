import assert from 'node:assert/strict'
import { readFile } from 'node:fs/promises'
import { test } from 'node:test'
import { validateProduct } from '../src/validation.js'
import { serve } from './serve.js'

const product = { name: 'Ruler', price: 200, stock: 0 }

test('the new module validates', () => {
  assert.equal(validateProduct(product), undefined)
  assert.equal(validateProduct({ ...product, name: ' ' }), 'Invalid name')
  assert.equal(validateProduct({ ...product, price: 1.5 }), 'Invalid price')
  assert.equal(validateProduct({ ...product, stock: -1 }), 'Invalid stock')
})

test('the router imports it, and keeps no copy', async () => {
  const source = await readFile(new URL('../src/routes/products.js', import.meta.url), 'utf8')
  assert.match(source, /from\s*['"]\.\.\/validation\.js['"]/)
  assert.doesNotMatch(source, /Invalid price/)
})

test('the route behaves as before', async (t) => {
  const send = await serve(t)
  assert.deepEqual(await send('POST', '/products', product), { status: 201, body: { ...product, id: 4 } })
  assert.deepEqual(await send('POST', '/products', { ...product, price: -1 }), {
    status: 400,
    body: { error: 'Invalid price' },
  })
})
