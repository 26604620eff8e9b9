import { useQuery } from '@tanstack/react-query'
import { ArrowLeft, Download, Share2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Link, Redirect, useLocation } from 'wouter'
import { builderQuery, zipUrl } from '@/api/projects'
import type { Project } from '@/api/types'
import { ErrorAlert } from '@/components/ErrorAlert'
import { Loaded } from '@/components/Loaded'
import { Badge } from '@/components/ui/badge'
import { Button, IconButton } from '@/components/ui/button'
import { useText } from '@/i18n/language'
import { AppearanceMenu } from '@/shell/AppearanceMenu'
import { isGame, pageOf } from '../kinds'
import { TokenMeter } from '../TokenMeter'
import { VerdictBadge } from './cards/parts'
import { ShareDialog } from './ShareDialog'
import { useProject } from './useProject'

type Props = {
  id: string
  back: { href: string; label: string }
  untitled: string
  children: (project: Project) => ReactNode
}

/** The page of an app or a game, which it keeps current. One that is opened in the other's area moves to its own. */
export function ProjectFrame({ id, back, untitled, children }: Props) {
  const [path] = useLocation()
  const { query, lostTouch } = useProject(id)
  return (
    <div className="flex h-dvh flex-col overflow-clip bg-sidebar">
      <header className="flex h-13 shrink-0 items-center gap-1.5 px-2 sm:px-3">
        <IconButton asChild label={back.label}>
          <Link href={back.href}>
            <ArrowLeft />
          </Link>
        </IconButton>
        <h1 className="truncate font-semibold">{query.data?.title || untitled}</h1>
        {query.data && <Actions project={query.data} />}
      </header>
      <ErrorAlert error={lostTouch} className="mx-3 mb-2" />
      <Loaded query={query} className="flex-1">
        {(project) =>
          path === pageOf(project) ? children(project) : <Redirect to={pageOf(project)} replace />
        }
      </Loaded>
    </div>
  )
}

function Actions({ project }: { project: Project }) {
  const { builder: t, games } = useText()
  const [isSharing, setIsSharing] = useState(false)
  const limit = useQuery(builderQuery).data?.projectTokenLimit ?? 0
  return (
    <>
      <Badge>{t.version(project.head)}</Badge>
      <span className="flex max-sm:hidden">
        <VerdictBadge verdict={project.verdict} names={isGame(project) ? games.verdicts : t.verdicts} />
      </span>
      <span className="flex-1" />
      <TokenMeter
        className="mr-2 max-sm:hidden"
        label={t.tokensInProject}
        used={project.tokens}
        limit={limit}
      />
      <AppearanceMenu />
      <Button asChild variant="outline" size="sm">
        <a href={zipUrl(project.id)} download>
          <Download />
          <span className="max-sm:sr-only">{t.export}</span>
        </a>
      </Button>
      <Button size="sm" onClick={() => setIsSharing(true)}>
        <Share2 />
        <span className="max-sm:sr-only">{t.share.open}</span>
      </Button>
      {isSharing && <ShareDialog project={project} onClose={() => setIsSharing(false)} />}
    </>
  )
}
