import { LayoutGrid, SquarePlus } from 'lucide-react'
import { useText } from '@/i18n/language'
import { Shell } from '@/shell/Shell'
import { AreaNavigation } from './AreaNavigation'
import { HomePage } from './home/HomePage'
import { ProjectsPage } from './home/ProjectsPage'
import { WorkspacePage } from './workspace/WorkspacePage'

/** `page` is nothing, `projects`, or a project's id. */
export function BuilderArea({ page }: { page?: string }) {
  if (page && page !== 'projects') return <WorkspacePage key={page} id={page} />
  return <Shell navigation={<Navigation isHome={!page} />}>{page ? <ProjectsPage /> : <HomePage />}</Shell>
}

function Navigation({ isHome }: { isHome: boolean }) {
  const t = useText().builder
  const links = [
    { href: '/build', label: t.newApp, Icon: SquarePlus, isCurrent: isHome },
    { href: '/build/projects', label: t.projects, Icon: LayoutGrid, isCurrent: !isHome },
  ]
  return <AreaNavigation name={t.pages} links={links} />
}
