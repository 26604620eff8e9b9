import { cva } from 'class-variance-authority'
import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { cn } from './cn'

const ICONS = { info: Info, success: CircleCheck, warning: TriangleAlert, destructive: CircleAlert }

const alertVariants = cva('flex items-start gap-2.5 rounded-xl border px-3.5 py-2.5 text-left text-sm', {
  variants: {
    variant: {
      info: 'border-transparent bg-muted text-muted-foreground',
      success: 'border-success/25 bg-card bg-linear-to-b from-success/6 to-success/6 text-success',
      warning: 'border-warning/25 bg-card bg-linear-to-b from-warning/6 to-warning/6 text-warning',
      destructive:
        'border-destructive/25 bg-card bg-linear-to-b from-destructive/6 to-destructive/6 text-destructive',
    },
  },
})

type Props = {
  variant?: keyof typeof ICONS
  /** A tool's own text, such as a compiler's output, shown as it was written. */
  cause?: string | null
  className?: string
  children: ReactNode
}

export function Alert({ variant = 'info', cause, className, children }: Props) {
  const Icon = ICONS[variant]

  return (
    <div
      role={variant === 'destructive' ? 'alert' : 'status'}
      className={cn(alertVariants({ variant }), className)}
    >
      <Icon className="mt-0.5" />
      <div className="min-w-0 wrap-anywhere">
        <p>{children}</p>
        {cause && (
          <p lang="en" className="mt-0.5 text-[0.8125rem] whitespace-pre-wrap text-muted-foreground">
            {cause}
          </p>
        )}
      </div>
    </div>
  )
}
