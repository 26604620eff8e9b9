import { Router } from 'express'
import { HttpError } from '../errors.js'

/**
 * @param {{ name?: unknown, price?: unknown, stock?: unknown }} product
 * @returns {string | undefined} the first thing wrong with it
 */
function validateProduct({ name, price, stock }) {
  if (typeof name !== 'string' || !name.trim()) return 'Invalid name'
  if (!Number.isInteger(price) || Number(price) < 0) return 'Invalid price'
  if (!Number.isInteger(stock) || Number(stock) < 0) return 'Invalid stock'
}

/** @param {import('../store.js').Store} store */
export function productsRouter(store) {
  const router = Router()

  router.get('/', async (_req, res) => {
    res.json(await store.list())
  })

  router.get('/:id', async (req, res) => {
    const product = await store.get(Number(req.params.id))
    if (!product) throw new HttpError(404, 'Product not found')
    res.json(product)
  })

  router.post('/', async (req, res) => {
    const { name, price, stock } = req.body ?? {}
    const problem = validateProduct({ name, price, stock })
    if (problem) throw new HttpError(400, problem)
    res.status(201).json(await store.add({ name: name.trim(), price, stock }))
  })

  router.patch('/:id', async (req, res) => {
    const current = await store.get(Number(req.params.id))
    if (!current) throw new HttpError(404, 'Product not found')
    const changes = Object.entries(req.body ?? {}).filter(([field]) => ['name', 'price', 'stock'].includes(field))
    if (changes.length === 0) throw new HttpError(400, 'Nothing to update')

    const product = { ...current, ...Object.fromEntries(changes) }
    const problem = validateProduct(product)
    if (problem) throw new HttpError(400, problem)
    product.name = product.name.trim()
    await store.save(product)
    res.json(product)
  })

  router.delete('/:id', async (req, res) => {
    if (!(await store.remove(Number(req.params.id)))) throw new HttpError(404, 'Product not found')
    res.status(204).end()
  })

  return router
}
