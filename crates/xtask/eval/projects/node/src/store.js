/**
 * @typedef {{ id: number, name: string, price: number, stock: number }} Product The price is in cents.
 * @typedef {ReturnType<typeof createStore>} Store
 */

/** @type {Product[]} */
const SEED = [
  { id: 1, name: 'Notebook', price: 450, stock: 10 },
  { id: 2, name: 'Pencil', price: 120, stock: 3 },
  { id: 3, name: 'Stapler', price: 900, stock: 0 },
]

/**
 * Stands in for a database, so every call is asynchronous and returns copies.
 * @param {Product[]} [seed]
 */
export function createStore(seed = SEED) {
  const products = new Map(seed.map((product) => [product.id, { ...product }]))
  let lastId = Math.max(0, ...products.keys())

  return {
    async list() {
      return structuredClone([...products.values()])
    },
    /** @param {number} id */
    async get(id) {
      return structuredClone(products.get(id))
    },
    /** @param {Omit<Product, 'id'>} fields */
    async add(fields) {
      const product = { ...fields, id: ++lastId }
      products.set(product.id, product)
      return { ...product }
    },
    /** @param {Product} product */
    async save(product) {
      products.set(product.id, { ...product })
    },
    /** @param {number} id */
    async remove(id) {
      return products.delete(id)
    },
  }
}
