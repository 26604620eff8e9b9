import { useQuery } from '@tanstack/react-query'
import { LayoutGrid, SquarePlus } from 'lucide-react'
import { Link } from 'wouter'
import { builderQuery } from '@/api/projects'
import { Button } from '@/components/ui/button'
import { useText } from '@/i18n/language'
import { Shell } from '@/shell/Shell'
import { HomePage } from './home/HomePage'
import { ProjectsPage } from './home/ProjectsPage'
import { TokenMeter } from './TokenMeter'
import { WorkspacePage } from './workspace/WorkspacePage'

/** `page` is nothing, `projects`, or a project's id. */
export function BuilderArea({ page }: { page?: string }) {
  if (page && page !== 'projects') return <WorkspacePage key={page} id={page} />
  return <Shell navigation={<Navigation isHome={!page} />}>{page ? <ProjectsPage /> : <HomePage />}</Shell>
}

function Navigation({ isHome }: { isHome: boolean }) {
  const t = useText().builder
  const info = useQuery(builderQuery).data
  const links = [
    { href: '/build', label: t.newApp, Icon: SquarePlus, isCurrent: isHome },
    { href: '/build/projects', label: t.projects, Icon: LayoutGrid, isCurrent: !isHome },
  ]
  return (
    <>
      <nav aria-label={t.pages} className="flex flex-1 flex-col gap-0.5 px-3">
        {links.map(({ href, label, Icon, isCurrent }) => (
          <Button
            key={href}
            asChild
            variant="ghost"
            className="justify-start px-3 aria-[current=page]:bg-accent aria-[current=page]:text-foreground"
          >
            <Link href={href} aria-current={isCurrent && 'page'}>
              <Icon />
              {label}
            </Link>
          </Button>
        ))}
      </nav>
      {info && (
        <TokenMeter
          className="px-6 py-3"
          label={t.tokensThisMonth}
          used={info.tokensUsed}
          limit={info.userTokenLimit}
        />
      )}
    </>
  )
}
