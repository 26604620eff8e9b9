import type { ReactNode } from 'react'
import { useText } from '@/i18n/language'

const MAX_DIFF_LINES = 2000
const TINTS: Record<string, string> = {
  '+': 'bg-success/10',
  '-': 'bg-destructive/10',
  '@': 'bg-muted text-muted-foreground',
}

type Props = {
  title: ReactNode
  /** Unified hunks, or null for what is not text. */
  diff: string | null
  isOpen: boolean
  badge?: ReactNode
}

export function Diff({ title, diff, isOpen, badge }: Props) {
  const t = useText().builder
  const lines = diff?.replace(/\n$/, '').split('\n') ?? []
  const count = (sign: string) => lines.filter((line) => line.startsWith(sign)).length
  return (
    <details open={isOpen} className="overflow-hidden rounded-lg border text-xs">
      <summary className="px-3 py-2 wrap-anywhere -outline-offset-2 pointer-coarse:py-3.5">
        {title} <span className="font-mono text-success">+{count('+')}</span>{' '}
        <span className="font-mono text-destructive">−{count('-')}</span> {badge}
      </summary>
      <pre className="border-t leading-5 wrap-anywhere whitespace-pre-wrap *:px-3">
        {diff === null && <p>{t.code.notText}</p>}
        {lines.slice(0, MAX_DIFF_LINES).map((line, index) => (
          <div key={index} className={TINTS[line.charAt(0)]}>
            {line}
          </div>
        ))}
        {lines.length > MAX_DIFF_LINES && <p>{t.versions.more(lines.length - MAX_DIFF_LINES)}</p>}
      </pre>
    </details>
  )
}
