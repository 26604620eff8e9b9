import { HttpError } from './errors.js'

/**
 * A cursor holds a position in the order, so it outlives the product it came from.
 * @param {import('./store.js').Product[]} products
 * @param {Record<string, unknown>} query
 */
export function paginate(products, { limit = '20', sort = 'id', cursor }) {
  const size = /^\d+$/.test(String(limit)) ? Number(limit) : 0
  if (size < 1 || size > 50) throw new HttpError(400, 'Invalid limit')
  if (sort !== 'id' && sort !== 'price') throw new HttpError(400, 'Invalid sort')

  let rest = products.toSorted((a, b) => a[sort] - b[sort] || a.id - b.id)
  if (cursor !== undefined) {
    const [, cursorSort, value, id] = /^(\w+)-(\d+)-(\d+)$/.exec(String(cursor)) ?? []
    if (cursorSort !== sort) throw new HttpError(400, 'Invalid cursor')
    rest = rest.filter((product) => (product[sort] - Number(value) || product.id - Number(id)) > 0)
  }

  const last = rest[size - 1]
  return { items: rest.slice(0, size), nextCursor: rest.length > size ? `${sort}-${last[sort]}-${last.id}` : null }
}
