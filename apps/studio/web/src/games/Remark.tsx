import { cn } from '@/components/ui/cn'

/** The server's own words, which are English and put ids in backticks. */
export function Remark({ text, className }: { text: string; className?: string }) {
  return (
    <p lang="en" className={cn('min-w-0 wrap-anywhere first-letter:uppercase', className)}>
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
