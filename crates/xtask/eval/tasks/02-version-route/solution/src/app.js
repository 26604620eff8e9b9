import express from 'express'
import { handleError, HttpError } from './errors.js'
import { ordersRouter } from './routes/orders.js'
import { productsRouter } from './routes/products.js'
import { createStore } from './store.js'

/** @param {{ store?: import('./store.js').Store }} [options] */
export function createApp({ store = createStore() } = {}) {
  const app = express()
  app.use(express.json())

  app.get('/health', (_req, res) => {
    res.json({ status: 'ok' })
  })
  app.get('/version', (_req, res) => {
    res.json({ version: '1.0.0' })
  })
  app.use('/products', productsRouter(store))
  app.use('/orders', ordersRouter(store))

  app.use(() => {
    throw new HttpError(404, 'Not found')
  })
  app.use(handleError)
  return app
}
