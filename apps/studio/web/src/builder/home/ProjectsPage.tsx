import { useInfiniteQuery } from '@tanstack/react-query'
import { LayoutGrid } from 'lucide-react'
import { useState } from 'react'
import { projectsQuery } from '@/api/projects'
import { PagedList } from '@/components/PagedList'
import { SearchBox } from '@/components/SearchBox'
import { Empty } from '@/components/ui/empty'
import { useText } from '@/i18n/language'
import { PageHeader } from '@/shell/Shell'
import { ProjectGrid } from './ProjectGrid'

export function ProjectsPage() {
  const t = useText().builder
  const [search, setSearch] = useState('')
  const query = useInfiniteQuery(projectsQuery(search))
  return (
    <div className="flex min-w-0 flex-1 flex-col overflow-y-auto">
      <PageHeader title={t.projects}>
        <div className="max-w-1/2">
          <SearchBox label={t.search} onSearch={setSearch} />
        </div>
      </PageHeader>
      <div className="px-5 pt-2 pb-8">
        <PagedList
          query={query}
          search={search}
          empty={<Empty icon={LayoutGrid} title={t.noProjects} hint={t.noProjectsHint} />}
        >
          {(projects) => <ProjectGrid projects={projects} />}
        </PagedList>
      </div>
    </div>
  )
}
