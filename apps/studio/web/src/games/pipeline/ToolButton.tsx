import { Check, Circle, Equal, Wrench, X } from 'lucide-react'
import type { ComponentProps } from 'react'
import { cn } from '@/components/ui/cn'
import { Spinner } from '@/components/ui/spinner'
import { useText } from '@/i18n/language'
import type { ToolNode } from './states'

const LOOKS = {
  waiting: { mark: <Circle className="p-0.5" />, frame: 'border-dashed border-input text-muted-foreground' },
  running: { mark: <Spinner className="text-primary" />, frame: 'border-primary ring-3 ring-primary/15' },
  repairing: {
    mark: <Spinner className="text-warning" />,
    frame: 'border-amber-500 ring-3 ring-amber-500/20',
  },
  passed: { mark: <Check className="text-success" />, frame: 'border-success/40 shadow-xs' },
  failed: {
    mark: <X className="text-destructive" />,
    frame: 'border-destructive ring-3 ring-destructive/15',
  },
  kept: { mark: <Equal />, frame: 'bg-muted text-muted-foreground' },
}

export function ToolButton({
  tool: { id, state, repairs },
  ...props
}: ComponentProps<'button'> & { tool: ToolNode }) {
  const t = useText().games
  const name = t.tools[id]?.name ?? id
  return (
    <button
      type="button"
      data-tool={id}
      data-state={state}
      className={cn(
        'relative flex h-10 w-full items-center justify-between gap-x-2 rounded-xl border bg-card px-2.5 text-left transition-colors hover:border-primary aria-pressed:outline-2 aria-pressed:outline-primary pointer-coarse:min-h-11 @max-2xl:scroll-mb-[38dvh] @2xl:h-14 @2xl:flex-col @2xl:items-stretch @2xl:justify-center @2xl:gap-y-0.5',
        LOOKS[state].frame,
      )}
      {...props}
    >
      <span className="truncate text-[0.8125rem] font-medium">{name}</span>
      <span className="flex shrink-0 items-center gap-1 text-xs text-muted-foreground">
        {LOOKS[state].mark}
        {t.pipeline.states[state]}
      </span>
      {repairs > 0 && (
        <span
          title={t.repairs(repairs)}
          className="absolute -top-2.5 -right-1.5 flex items-center gap-0.5 rounded-full border border-amber-500/60 bg-card px-1.5 text-xs font-medium text-warning"
        >
          <Wrench className="size-3" />
          <span aria-hidden>{repairs}</span>
          <span className="sr-only">{t.repairs(repairs)}</span>
        </span>
      )}
    </button>
  )
}
