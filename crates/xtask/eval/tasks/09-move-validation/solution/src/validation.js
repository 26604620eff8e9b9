/**
 * @param {{ name?: unknown, price?: unknown, stock?: unknown }} product
 * @returns {string | undefined} the first thing wrong with it
 */
export function validateProduct({ name, price, stock }) {
  if (typeof name !== 'string' || !name.trim()) return 'Invalid name'
  if (!Number.isInteger(price) || Number(price) < 0) return 'Invalid price'
  if (!Number.isInteger(stock) || Number(stock) < 0) return 'Invalid stock'
}
