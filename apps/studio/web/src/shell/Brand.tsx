import { cn } from '@/components/ui/cn'
import { useSite } from './session'

export const DEFAULT_ICON = '/favicon.svg'

export function Logo({ className }: { className?: string }) {
  const { faviconUrl } = useSite()
  return (
    <img
      src={faviconUrl ?? DEFAULT_ICON}
      alt=""
      className={cn('size-6 shrink-0 rounded-md object-contain', className)}
    />
  )
}

export function Brand() {
  const { name } = useSite()

  return (
    <span className="flex min-w-0 items-center gap-2.5 text-[0.9375rem] font-semibold tracking-tight">
      <Logo />
      <span className="truncate">{name}</span>
    </span>
  )
}

/** The admin's background, behind a parent that is `relative isolate`. Fade it where text lies on it. */
export function Backdrop({ className }: { className?: string }) {
  const { backgroundUrl } = useSite()
  if (!backgroundUrl) return null
  return (
    <img
      src={backgroundUrl}
      alt=""
      className={cn('pointer-events-none absolute inset-0 -z-10 size-full object-cover', className)}
    />
  )
}
