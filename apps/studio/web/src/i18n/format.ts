const BYTE_UNITS = ['B', 'KB', 'MB', 'GB']

export function formatBytes(bytes: number) {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1)
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${BYTE_UNITS[power]}`
}

export function formatCompact(count: number, locale: string) {
  return count.toLocaleString(locale, { notation: 'compact', maximumFractionDigits: 1 })
}

/** Turns the ascending numbers 1, 2, 3 and 7 into "1–3, 7". */
export function formatRanges(numbers: number[]) {
  const ranges: { first: number; last: number }[] = []
  for (const number of numbers) {
    const range = ranges.at(-1)
    if (range?.last === number - 1) range.last = number
    else ranges.push({ first: number, last: number })
  }
  return ranges.map(({ first, last }) => (first === last ? first : `${first}–${last}`)).join(', ')
}

export function formatSeconds(seconds: number, locale: string) {
  return seconds.toLocaleString(locale, {
    style: 'unit',
    unit: 'second',
    unitDisplay: 'narrow',
    maximumFractionDigits: 1,
  })
}

export function formatTime(milliseconds: number, locale: string) {
  return new Date(milliseconds).toLocaleString(locale, { dateStyle: 'medium', timeStyle: 'short' })
}

export function formatDate(milliseconds: number, locale: string) {
  return new Date(milliseconds).toLocaleDateString(locale, { dateStyle: 'medium' })
}

/** Takes a UTC day such as 2026-01-31. */
export function formatDay(day: string, locale: string) {
  return new Date(day).toLocaleDateString(locale, { month: 'short', day: 'numeric', timeZone: 'UTC' })
}
