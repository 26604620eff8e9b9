import { Router } from 'express'
import { HttpError } from '../errors.js'
import { validateProduct } from '../validation.js'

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

  router.delete('/:id', async (req, res) => {
    if (!(await store.remove(Number(req.params.id)))) throw new HttpError(404, 'Product not found')
    res.status(204).end()
  })

  return router
}
