import { format, subDays } from 'date-fns'

export type Day = { day: string; revenue: number; orders: number; visitors: number }

export const money = new Intl.NumberFormat('en-US', {
  style: 'currency',
  currency: 'USD',
  maximumFractionDigits: 0,
})

/** Sample figures for `length` days, which end `daysAgo` before today. */
export function period(length: number, daysAgo = 0): Day[] {
  return Array.from({ length }, (_, index) => {
    const ago = daysAgo + length - 1 - index
    const orders = Math.round(96 - ago * 0.3 + 11 * Math.sin(ago / 1.7) + 6 * Math.cos(ago / 4))
    const day = format(subDays(new Date(), ago), 'MMM d')
    return { day, orders, revenue: orders * (58 + (ago % 5)), visitors: orders * (29 + (ago % 7)) }
  })
}

export const CHANNELS = [
  { name: 'Search', share: 0.42 },
  { name: 'Direct', share: 0.27 },
  { name: 'Social', share: 0.19 },
  { name: 'Email', share: 0.12 },
]
