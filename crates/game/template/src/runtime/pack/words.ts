import type { Pack } from './types'

/** The text of a key, with each {id} replaced by that resource's value. Empty if there is none. */
export function words(pack: Pack, values: Record<string, number>, key?: string | null): string {
  const text = pack.text.get(key ?? '') ?? ''
  return text.replace(/\{(\w+)\}/g, (whole, id: string) =>
    pack.resource.has(id) ? numeral(values[id]) : whole,
  )
}

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 })

export function numeral(value: number): string {
  return Math.abs(value) < 100_000 ? String(value) : compact.format(value)
}
