import type { UseInfiniteQueryResult } from '@tanstack/react-query'
import { SearchX } from 'lucide-react'
import type { ReactNode } from 'react'
import { useText } from '@/i18n/language'
import { ErrorAlert } from './ErrorAlert'
import { Loaded } from './Loaded'
import { BusyButton } from './ui/button'
import { Empty } from './ui/empty'

type Props<Row> = {
  query: UseInfiniteQueryResult<Row[]>
  search: string
  empty: ReactNode
  children: (rows: Row[]) => ReactNode
}

export function PagedList<Row>({ query, search, empty, children }: Props<Row>) {
  const t = useText()
  const nothing = search ? <Empty icon={SearchX} title={t.noMatches} /> : empty

  return (
    <>
      <Loaded query={query}>{(rows: Row[]) => (rows.length > 0 ? children(rows) : nothing)}</Loaded>
      {query.isFetchNextPageError && <ErrorAlert error={query.error} className="mt-2" />}
      {query.hasNextPage && (
        <BusyButton
          variant="ghost"
          className="mt-2 w-full"
          isBusy={query.isFetchingNextPage}
          onClick={() => query.fetchNextPage()}
        >
          {t.loadMore}
        </BusyButton>
      )}
    </>
  )
}
