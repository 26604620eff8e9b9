import { ShieldAlert } from 'lucide-react'
import type { Card } from '@/api/types'
import { formatBytes } from '@/i18n/format'
import { useText } from '@/i18n/language'
import { Mark, type BodyOf } from './parts'

export function Tree({ body: { nodes } }: { body: BodyOf<'tree'> }) {
  return (
    <ul className="rounded-xl border bg-card px-3 py-2">
      {nodes.map(({ path, depth, purpose }) => (
        <li key={path} className="flex">
          {Array.from({ length: depth }, (_, level) => (
            <span key={level} className="mr-2.5 ml-1 shrink-0 border-l border-input" />
          ))}
          <details className="min-w-0">
            <summary
              title={path}
              className="truncate font-mono text-xs leading-6 marker:text-input pointer-coarse:leading-11"
            >
              {path.split('/').at(-1)}
            </summary>
            <p className="pb-1 pl-3 text-xs leading-5 wrap-anywhere text-muted-foreground">{purpose}</p>
          </details>
        </li>
      ))}
    </ul>
  )
}

export function Work({ card, body }: { card: Card; body: BodyOf<'work'> }) {
  const t = useText().builder
  const steps = body.steps.filter(({ action }) => action !== 'hand_over')
  if (steps.length === 0) return null
  return (
    <ul className="rounded-xl border bg-card px-3 py-2">
      {steps.map(({ id, action, target, progress, bytes, notes }) => (
        <li key={id} className="py-0.5 text-xs">
          <p className="flex items-center gap-2">
            <Mark progress={progress} card={card} />
            <span className="shrink-0 text-muted-foreground">{t.actions[action] ?? action}</span>
            <span title={target} className="truncate font-mono">
              {target}
            </span>
            {bytes > 0 && (
              <span className="ml-auto shrink-0 text-muted-foreground tabular-nums">
                {formatBytes(bytes)}
              </span>
            )}
          </p>
          {notes.map((note, index) => (
            <p key={index} className="flex gap-1.5 pl-6 leading-5 text-warning">
              <ShieldAlert role="img" aria-label={t.refused} className="mt-0.5 size-3.5" />
              <span className="line-clamp-4 wrap-anywhere">{note}</span>
            </p>
          ))}
        </li>
      ))}
    </ul>
  )
}
