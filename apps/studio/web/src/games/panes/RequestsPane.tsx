import { useQuery } from '@tanstack/react-query'
import { ChevronRight, ScrollText } from 'lucide-react'
import { useState } from 'react'
import { exchangeQuery } from '@/api/games'
import type { GameRequest } from '@/api/types'
import { CopyButton } from '@/components/CopyButton'
import { Loaded } from '@/components/Loaded'
import { Alert } from '@/components/ui/alert'
import { cn } from '@/components/ui/cn'
import { Empty } from '@/components/ui/empty'
import { formatCompact, formatSeconds } from '@/i18n/format'
import { useText } from '@/i18n/language'
import { useGame } from '../context'
import { useChosenWork } from '../useChosenWork'

export function RequestsPane() {
  const { games, locale } = useText()
  const t = games.requests
  const { work, picker } = useChosenWork()
  const requests = work?.requests ?? []
  const tokens = requests.reduce((sum, request) => sum + request.tokens, 0)
  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto p-3 sm:p-5">
      {picker}
      {requests.length === 0 ? (
        <Empty icon={ScrollText} title={t.empty} hint={t.emptyHint} />
      ) : (
        <>
          <h2 className="mb-2 font-semibold">{t.total(requests.length, formatCompact(tokens, locale))}</h2>
          <ol key={work?.card.position} aria-label={t.list} className="divide-y rounded-xl border bg-card">
            {requests.map((request, index) => (
              <RequestRow key={index} request={request} />
            ))}
          </ol>
        </>
      )}
    </div>
  )
}

function RequestRow({ request: { purpose, step, milliseconds, tokens, url } }: { request: GameRequest }) {
  const { games: t, builder, locale } = useText()
  const [isOpen, setIsOpen] = useState(false)
  // An image may have a tool's name.
  const tool = step && purpose !== 'draw' ? t.tools[step] : undefined
  return (
    <li>
      <button
        type="button"
        aria-expanded={isOpen}
        className="flex w-full items-center gap-2 rounded-xl py-2 pr-3 pl-2 text-left -outline-offset-2 pointer-coarse:min-h-11"
        onClick={() => setIsOpen(!isOpen)}
      >
        <ChevronRight className={cn('text-muted-foreground transition-transform', isOpen && 'rotate-90')} />
        <span className="flex min-w-0 flex-1 max-sm:flex-col sm:items-baseline">
          <span className="shrink-0 font-medium sm:w-32">{t.purposes[purpose] ?? purpose}</span>
          <span className={cn('truncate text-muted-foreground', !tool && 'font-mono text-xs')}>
            {tool?.name ?? step}
          </span>
        </span>
        <span className="text-xs text-muted-foreground tabular-nums">
          {formatSeconds(milliseconds / 1000, locale)}
        </span>
        <span className="w-24 text-right text-xs text-muted-foreground tabular-nums">
          {builder.tokens(formatCompact(tokens, locale))}
        </span>
      </button>
      {isOpen && <Exchange url={url} />}
    </li>
  )
}

function Exchange({ url }: { url: string }) {
  const t = useText().games.requests
  const { id } = useGame().project
  return (
    <Loaded query={useQuery(exchangeQuery(id, url))}>
      {({ prompt, reply, error }) => (
        <div className="grid items-start gap-2 px-3 pb-3 xl:grid-cols-2">
          <Passage title={t.prompt} copyLabel={t.copyPrompt} text={prompt} />
          {reply !== null && <Passage title={t.reply} copyLabel={t.copyReply} text={reply} />}
          {error && <Alert variant="warning">{t.failed}</Alert>}
        </div>
      )}
    </Loaded>
  )
}

function Passage({ title, copyLabel, text }: { title: string; copyLabel: string; text: string }) {
  return (
    <div
      role="group"
      aria-label={title}
      className="min-w-0 overflow-hidden rounded-lg border bg-sidebar text-xs"
    >
      <div className="flex items-center justify-between border-b pl-3 font-medium">
        {title}
        <CopyButton label={copyLabel} text={text} />
      </div>
      <pre
        tabIndex={0}
        className="max-h-96 overflow-y-auto px-3 py-2 leading-5 wrap-anywhere whitespace-pre-wrap -outline-offset-2"
      >
        {text}
      </pre>
    </div>
  )
}
