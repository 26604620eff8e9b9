import { useInfiniteQuery } from '@tanstack/react-query'
import { MessagesSquare, SquarePen } from 'lucide-react'
import { useState } from 'react'
import { Link } from 'wouter'
import { conversationsQuery } from '@/api/conversations'
import type { ConversationSummary } from '@/api/types'
import { PagedList } from '@/components/PagedList'
import { SearchBox } from '@/components/SearchBox'
import { Button } from '@/components/ui/button'
import { Empty } from '@/components/ui/empty'
import { useText, type Dictionary } from '@/i18n/language'
import { ConversationRow } from './ConversationRow'

const DAY_MS = 86_400_000

export function ChatNavigation({ currentId }: { currentId?: string }) {
  const t = useText().chat
  const [search, setSearch] = useState('')
  const query = useInfiniteQuery(conversationsQuery(search))

  return (
    <>
      <div className="flex flex-col gap-2 px-3 pb-2">
        <Button asChild variant="outline" className="justify-start px-3">
          <Link href="/">
            <SquarePen className="text-primary" />
            {t.newChat}
          </Link>
        </Button>
        <SearchBox label={t.search} onSearch={setSearch} />
      </div>
      <nav aria-label={t.conversations} className="relative flex-1 overflow-y-auto px-3 pb-3">
        <PagedList
          query={query}
          search={search}
          empty={<Empty icon={MessagesSquare} title={t.noConversations} />}
        >
          {(rows) => (
            <ul>
              {byPeriod(rows).map(({ conversation, opens }) => (
                <ConversationRow
                  key={conversation.id}
                  conversation={conversation}
                  heading={opens && t.periods[opens]}
                  isCurrent={conversation.id === currentId}
                />
              ))}
            </ul>
          )}
        </PagedList>
      </nav>
    </>
  )
}

/** Marks the first of each period. The list stays flat, so a row that moves keeps its focus and its dialog. */
function byPeriod(conversations: ConversationSummary[]) {
  const midnight = new Date().setHours(0, 0, 0, 0)
  const periods = conversations.map(({ updatedAt }) => periodOf((midnight - updatedAt) / DAY_MS))
  return conversations.map((conversation, index) => ({
    conversation,
    opens: periods[index] === periods[index - 1] ? undefined : periods[index],
  }))
}

function periodOf(daysBeforeToday: number): keyof Dictionary['chat']['periods'] {
  if (daysBeforeToday <= 0) return 'today'
  if (daysBeforeToday <= 1) return 'yesterday'
  return daysBeforeToday <= 7 ? 'week' : 'older'
}
