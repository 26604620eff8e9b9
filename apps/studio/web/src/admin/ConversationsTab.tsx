import { useInfiniteQuery } from '@tanstack/react-query'
import { ChevronRight, MessagesSquare } from 'lucide-react'
import { useState } from 'react'
import { Link, useRoute } from 'wouter'
import { allConversationsQuery } from '@/api/admin'
import type { ConversationSummary } from '@/api/types'
import { PagedList } from '@/components/PagedList'
import { SearchBox } from '@/components/SearchBox'
import { Card, CardList } from '@/components/ui/card'
import { Empty } from '@/components/ui/empty'
import { formatTime } from '@/i18n/format'
import { useText } from '@/i18n/language'
import { ConversationReader } from './ConversationReader'
import { Section } from './Section'

export function ConversationsTab() {
  const { admin, chat } = useText()
  const [isReading, params] = useRoute('/conversations/:id')
  const [search, setSearch] = useState('')
  const query = useInfiniteQuery(allConversationsQuery(search))

  return (
    <>
      {isReading && <ConversationReader id={params.id} />}
      {/* Only hidden, so that the search is still there on the way back. */}
      <div hidden={isReading}>
        <Section title={admin.tabs.conversations} lead={admin.conversations.lead}>
          <SearchBox label={chat.search} onSearch={setSearch} />
          <PagedList
            query={query}
            search={search}
            empty={
              <Card>
                <Empty icon={MessagesSquare} title={chat.noConversations} />
              </Card>
            }
          >
            {(rows) => (
              <CardList>
                {rows.map((row) => (
                  <Row key={row.id} conversation={row} />
                ))}
              </CardList>
            )}
          </PagedList>
        </Section>
      </div>
    </>
  )
}

function Row({ conversation: { id, title, username, updatedAt } }: { conversation: ConversationSummary }) {
  const t = useText()

  return (
    <li className="first:rounded-t-xl last:rounded-b-xl">
      <Link
        href={`/conversations/${id}`}
        className="flex items-center gap-3 rounded-[inherit] px-4 py-3 -outline-offset-2 hover:bg-muted sm:px-5"
      >
        <span className="min-w-0 flex-1 *:block *:truncate">
          <span className="font-medium">{title || t.chat.untitled}</span>
          <span className="text-[0.8125rem] text-muted-foreground">
            {username} · {formatTime(updatedAt, t.locale)}
          </span>
        </span>
        <ChevronRight className="text-muted-foreground" />
      </Link>
    </li>
  )
}
