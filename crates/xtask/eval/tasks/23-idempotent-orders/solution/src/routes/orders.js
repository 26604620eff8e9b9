import { Router } from 'express'
import { HttpError } from '../errors.js'
import { createOnce } from '../idempotency.js'
import { createQueue } from '../queue.js'

/**
 * @param {import('../store.js').Store} store
 * @param {() => number} now
 */
export function ordersRouter(store, now) {
  const router = Router()
  const enqueue = createQueue()
  const once = createOnce(now)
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
    const submit = () => enqueue(() => place({ productId, quantity }))
    const key = req.get('Idempotency-Key')
    if (!key) return res.status(201).json(await submit())

    const { result, repeated } = await once(key, JSON.stringify([productId, quantity]), submit)
    res.status(repeated ? 200 : 201).json(result)
  })

  return router
}
