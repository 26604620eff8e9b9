import { useQuery } from '@tanstack/react-query'
import { useMemo, type ReactNode } from 'react'
import { CopyButton } from '@/components/CopyButton'
import { useText } from '@/i18n/language'

const highlighterQuery = {
  queryKey: ['highlighter'],
  queryFn: async () => (await import('./highlight')).highlight,
  staleTime: Infinity,
}

type Props = {
  code: string
  language: string
  note?: string
  action?: ReactNode
  /** Shown in place of the code. */
  children?: ReactNode
}

export function CodeBlock({ code, language, note, action, children }: Props) {
  const t = useText()
  const highlight = useQuery(highlighterQuery).data
  const coloured = useMemo(() => highlight?.(code, language) ?? code, [highlight, code, language])

  return (
    <figure className="overflow-hidden rounded-xl border bg-sidebar">
      <div className="flex items-center border-b py-0.5 pr-1 pl-4">
        <span className="flex-1 truncate text-xs text-muted-foreground">
          {language}
          {note && ` · ${note}`}
        </span>
        {action}
        <CopyButton label={t.message.copyCode} text={code} />
      </div>
      {children || (
        <pre tabIndex={0} className="overflow-x-auto px-4 py-3 text-[0.8125rem] leading-6 -outline-offset-2">
          <code>{coloured}</code>
        </pre>
      )}
    </figure>
  )
}
