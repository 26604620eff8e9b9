import { ChevronDown } from 'lucide-react'
import type { ComponentProps } from 'react'
import { cn } from './cn'

// Below 16px, iOS zooms the page when a field is focused.
const CONTROL =
  'w-full min-w-0 rounded-lg border border-input bg-card px-3 text-base shadow-xs placeholder:text-muted-foreground focus-visible:-outline-offset-1 disabled:opacity-60 pointer-coarse:min-h-11 mouse:text-sm'

export function Input({ className, ...props }: ComponentProps<'input'>) {
  return <input className={cn(CONTROL, 'h-9 read-only:bg-muted', className)} {...props} />
}

export function Textarea({ className, ...props }: ComponentProps<'textarea'>) {
  return <textarea className={cn(CONTROL, 'py-2 leading-6', className)} {...props} />
}

export function NativeSelect({ className, ...props }: ComponentProps<'select'>) {
  return (
    <div className="relative min-w-0">
      <select
        className={cn(CONTROL, 'h-9 cursor-pointer appearance-none truncate pr-8 *:bg-popover', className)}
        {...props}
      />
      <ChevronDown className="pointer-events-none absolute top-1/2 right-2.5 -translate-y-1/2 text-muted-foreground" />
    </div>
  )
}
