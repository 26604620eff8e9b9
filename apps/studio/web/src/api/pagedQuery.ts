import { infiniteQueryOptions, keepPreviousData } from '@tanstack/react-query'
import { requestJson } from './request'

/** A searchable list that the server gives a page at a time. Its data is the rows so far. */
export function pagedQuery<Page extends { hasMore: boolean }, Row extends { id: string }>(
  key: readonly string[],
  path: string,
  search: string,
  rowsOf: (page: Page) => Row[],
) {
  return infiniteQueryOptions({
    queryKey: [...key, search],
    queryFn: ({ pageParam }) =>
      requestJson<Page>('GET', `${path}?${new URLSearchParams({ q: search, offset: String(pageParam) })}`),
    initialPageParam: 0,
    getNextPageParam: (last, _pages, offset) => (last.hasMore ? offset + rowsOf(last).length : undefined),
    // A row comes twice if the order changes between two pages.
    select: ({ pages }) => [...new Map(pages.flatMap(rowsOf).map((row) => [row.id, row])).values()],
    placeholderData: keepPreviousData,
  })
}
