import { cn } from '@/components/ui/cn'

/** A check's or a model's own words, which put ids in backticks. */
export function Remark({ text, className }: { text: string; className?: string }) {
  return (
    <p className={cn('min-w-0 wrap-anywhere', className)}>
      {text.split(/`([^`]+)`/).map((part, index) =>
        index % 2 ? (
          <code key={index} className="rounded-sm bg-muted px-1">
            {part}
          </code>
        ) : (
          part
        ),
      )}
    </p>
  )
}
