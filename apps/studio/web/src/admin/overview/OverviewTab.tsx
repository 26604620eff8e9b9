import { useQuery } from '@tanstack/react-query'
import { statsQuery } from '@/api/admin'
import type { AdminSettings } from '@/api/types'
import { Loaded } from '@/components/Loaded'
import { Alert } from '@/components/ui/alert'
import { Card } from '@/components/ui/card'
import { formatCompact } from '@/i18n/format'
import { useText } from '@/i18n/language'
import { Section } from '../Section'
import { RecentFailures } from './RecentFailures'
import { UsageChart } from './UsageChart'

const COUNTS = ['users', 'conversations', 'messages', 'tokens'] as const

export function OverviewTab({ settings }: { settings: AdminSettings }) {
  const { admin: t, locale } = useText()
  const query = useQuery(statsQuery)

  return (
    <Section title={t.tabs.overview} lead={t.overview.lead}>
      {settings.bashProblem && (
        <Alert variant="warning" cause={settings.bashProblem}>
          {t.overview.bashOff}
        </Alert>
      )}
      <Loaded query={query}>
        {(stats) => (
          <>
            <dl className="grid grid-cols-2 gap-4 lg:grid-cols-4">
              {COUNTS.map((name) => (
                <Card key={name}>
                  <dt className="text-muted-foreground">{t.overview.counts[name]}</dt>
                  <dd
                    title={stats[name].toLocaleString(locale)}
                    className="mt-1 text-2xl font-semibold tracking-tight tabular-nums"
                  >
                    {stats[name] < 1e6
                      ? stats[name].toLocaleString(locale)
                      : formatCompact(stats[name], locale)}
                  </dd>
                </Card>
              ))}
            </dl>
            <UsageChart days={stats.days} />
          </>
        )}
      </Loaded>
      <RecentFailures />
    </Section>
  )
}
