import { useQuery } from '@tanstack/react-query'
import { settingsQuery } from '@/api/admin'
import { Loaded } from '@/components/Loaded'
import { Dashboard } from './Dashboard'
import { KeyPage } from './KeyPage'

export function AdminArea() {
  const query = useQuery(settingsQuery)

  return (
    <Loaded query={query} className="h-dvh">
      {(settings) => (settings ? <Dashboard settings={settings} /> : <KeyPage />)}
    </Loaded>
  )
}
