import { Router } from 'express'
import { HttpError } from '../errors.js'
import { createQueue } from '../queue.js'

/** @param {import('../store.js').Store} store */
export function ordersRouter(store) {
  const router = Router()
  const enqueue = createQueue()
  let lastId = 0

  /**
   * @param {import('../store.js').Product} product
   * @param {number} quantity
   */
  async function place(product, quantity) {
    if (product.stock < quantity) throw new HttpError(409, 'Not enough stock')
    await store.save({ ...product, stock: product.stock - quantity })
    return { id: ++lastId, productId: product.id, quantity, total: product.price * quantity }
  }

  router.post('/', async (req, res) => {
    const { productId, quantity } = req.body ?? {}
    if (!Number.isInteger(quantity) || quantity < 1) throw new HttpError(400, 'Invalid quantity')
    const product = await store.get(productId)
    if (!product) throw new HttpError(404, 'Product not found')
    res.status(201).json(await enqueue(() => place(product, quantity)))
  })

  return router
}
