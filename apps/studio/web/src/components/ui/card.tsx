import type { ComponentProps } from 'react'
import { cn } from './cn'

const CARD = 'rounded-xl border bg-card shadow-xs'

export function Card({ className, ...props }: ComponentProps<'div'>) {
  return <div className={cn(CARD, 'p-4 sm:p-5', className)} {...props} />
}

export function CardList(props: ComponentProps<'ul'>) {
  return <ul className={cn(CARD, 'divide-y')} {...props} />
}

export function CardRow({ className, ...props }: ComponentProps<'li'>) {
  return <li className={cn('flex items-center gap-x-4 gap-y-3 p-4 sm:px-5', className)} {...props} />
}
