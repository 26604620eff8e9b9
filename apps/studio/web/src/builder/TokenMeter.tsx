import { cn } from '@/components/ui/cn'
import { formatCompact } from '@/i18n/format'
import { useText } from '@/i18n/language'

type Props = { label: string; used: number; limit: number; className?: string }

/** A limit of 0 is none. */
export function TokenMeter({ label, used, limit, className }: Props) {
  const { locale } = useText()
  const isSpent = limit > 0 && used >= limit
  return (
    <div className={cn('text-xs text-muted-foreground', className)}>
      <p className="flex justify-between gap-2 whitespace-nowrap">
        {label}
        <span className={cn('font-medium tabular-nums', isSpent ? 'text-destructive' : 'text-foreground')}>
          {formatCompact(used, locale)}
          {limit > 0 && ` / ${formatCompact(limit, locale)}`}
        </span>
      </p>
      {limit > 0 && (
        <div className="mt-1 h-1 overflow-hidden rounded-full bg-accent">
          <div
            className={cn('h-full', isSpent ? 'bg-destructive' : 'bg-primary')}
            style={{ width: `${(100 * used) / limit}%` }}
          />
        </div>
      )}
    </div>
  )
}
