import { cva, type VariantProps } from 'class-variance-authority'
import { Slot } from 'radix-ui'
import type { ComponentProps, MouseEvent, ReactNode } from 'react'
import { cn } from './cn'
import { Spinner } from './spinner'

// These are minimums, so they hold on a touch screen even where a caller sets a smaller size.
const TOUCH_TARGET = 'pointer-coarse:min-h-11 pointer-coarse:min-w-11'

const buttonVariants = cva(
  'inline-flex shrink-0 items-center justify-center gap-2 rounded-lg text-sm font-medium whitespace-nowrap transition-colors disabled:pointer-events-none disabled:opacity-45 aria-disabled:cursor-default',
  {
    variants: {
      variant: {
        default: 'bg-primary text-primary-foreground shadow-xs hover:bg-primary/90',
        destructive: 'bg-destructive text-background shadow-xs hover:bg-destructive/90',
        outline: 'border bg-card shadow-xs hover:bg-muted',
        ghost:
          'text-muted-foreground hover:bg-accent hover:text-foreground aria-expanded:bg-accent aria-expanded:text-foreground',
        link: 'rounded-sm text-primary underline-offset-4 hover:underline',
      },
      size: {
        default: ['h-9 px-3.5', TOUCH_TARGET],
        sm: ['h-8 gap-1.5 px-2.5', TOUCH_TARGET],
        icon: ['size-9', TOUCH_TARGET],
        'icon-sm': ['size-8', TOUCH_TARGET],
        inline: 'pointer-coarse:min-h-11',
      },
    },
    defaultVariants: { variant: 'default', size: 'default' },
  },
)

export type ButtonProps = ComponentProps<'button'> &
  VariantProps<typeof buttonVariants> & {
    asChild?: boolean
    /** Ignores the second half of a double click, even one that began on the button that it replaced. */
    actsOnce?: boolean
  }

function ignoreRepeat(event: MouseEvent) {
  if (event.detail < 2) return
  event.preventDefault()
  event.stopPropagation()
}

export function Button({ className, variant, size, asChild, actsOnce, ...rest }: ButtonProps) {
  const classes = cn(buttonVariants({ variant, size }), className)
  const props = actsOnce ? { ...rest, onClickCapture: ignoreRepeat } : rest
  return asChild ? (
    <Slot.Root className={classes} {...props} />
  ) : (
    <button type="button" className={classes} {...props} />
  )
}

/** Shows only an icon, so its label is both its name and its tooltip. */
export function IconButton({ label, ...props }: ButtonProps & { label: string }) {
  return <Button variant="ghost" size="icon-sm" aria-label={label} title={label} {...props} />
}

/** Stays focusable while it waits, which a disabled button would not. */
export function BusyButton({
  isBusy,
  icon,
  children,
  onClick,
  ...props
}: ButtonProps & { isBusy: boolean; icon?: ReactNode }) {
  return (
    <Button aria-disabled={isBusy} onClick={isBusy ? (event) => event.preventDefault() : onClick} {...props}>
      {isBusy ? <Spinner /> : icon}
      {children}
    </Button>
  )
}
