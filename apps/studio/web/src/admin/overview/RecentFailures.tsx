import { useQuery } from '@tanstack/react-query'
import { CircleCheck } from 'lucide-react'
import { useId } from 'react'
import { failuresQuery } from '@/api/admin'
import type { Failure } from '@/api/types'
import { Loaded } from '@/components/Loaded'
import { Badge } from '@/components/ui/badge'
import { CardList, CardRow } from '@/components/ui/card'
import { Empty } from '@/components/ui/empty'
import { describeProblem } from '@/i18n/describeError'
import { formatTime } from '@/i18n/format'
import { useText } from '@/i18n/language'

/** What users were told, each with the technical detail that they were spared. */
export function RecentFailures() {
  const t = useText().admin.failures
  const query = useQuery(failuresQuery)
  const titleId = useId()

  return (
    <section aria-labelledby={titleId} className="mt-2">
      <h3 id={titleId} className="font-medium">
        {t.title}
      </h3>
      <p className="mt-1 mb-3 text-muted-foreground">{t.lead}</p>
      <Loaded query={query}>
        {({ failures }) =>
          failures.length === 0 ? (
            <Empty icon={CircleCheck} title={t.none} />
          ) : (
            <CardList>
              {failures.map((failure, index) => (
                <FailureRow key={index} failure={failure} />
              ))}
            </CardList>
          )
        }
      </Loaded>
    </section>
  )
}

function FailureRow({ failure: { happenedAt, username, place, problem, detail } }: { failure: Failure }) {
  const t = useText()

  return (
    <CardRow className="flex-col items-stretch gap-y-1.5 wrap-anywhere">
      <p className="flex flex-wrap items-center gap-x-2.5 gap-y-1 text-xs text-muted-foreground">
        <Badge>{t.admin.failures.places[place]}</Badge>
        {username && <span className="font-medium text-foreground">{username}</span>}
        <span>{formatTime(happenedAt, t.locale)}</span>
      </p>
      <p>{describeProblem(problem, t).summary}</p>
      <p lang="en" className="rounded-lg bg-muted px-3 py-2 font-mono text-xs leading-5 whitespace-pre-wrap">
        {detail}
      </p>
    </CardRow>
  )
}
