import { Router } from 'express'
import { HttpError } from '../errors.js'
import { createQueue } from '../queue.js'

/** @param {import('../store.js').Store} store */
export function ordersRouter(store) {
  const router = Router()
  const enqueue = createQueue()
  let lastId = 0

  /** @param {{ productId: number, quantity: number }} order */
  async function place({ productId, quantity }) {
    const product = await store.get(productId)
    if (!product) throw new HttpError(404, 'Product not found')
    if (product.stock < quantity) throw new HttpError(409, 'Not enough stock')
    await store.save({ ...product, stock: product.stock - quantity })
    return { id: ++lastId, productId, quantity, total: product.price * quantity }
  }

  router.post('/', async (req, res) => {
    const { productId, quantity } = req.body ?? {}
    if (!Number.isInteger(quantity) || quantity < 1) throw new HttpError(400, 'Invalid quantity')
    res.status(201).json(await enqueue(() => place({ productId, quantity })))
  })

  return router
}
