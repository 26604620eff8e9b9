const BYTE_UNITS = ['B', 'KB', 'MB', 'GB']

export function formatBytes(bytes: number) {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1)
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${BYTE_UNITS[power]}`
}

export function formatCompact(count: number, locale: string) {
  return count.toLocaleString(locale, { notation: 'compact', maximumFractionDigits: 1 })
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
