import { useQuery } from '@tanstack/react-query'
import { ArrowLeft, Code, Download, Eye, Files, History, MessagesSquare, Share2 } from 'lucide-react'
import { lazy, Suspense, useState } from 'react'
import { Link } from 'wouter'
import { builderQuery, zipUrl } from '@/api/projects'
import type { Project, Target } from '@/api/types'
import { ErrorAlert } from '@/components/ErrorAlert'
import { Loaded, Loading } from '@/components/Loaded'
import { Badge } from '@/components/ui/badge'
import { Button, IconButton } from '@/components/ui/button'
import { cn } from '@/components/ui/cn'
import { useText } from '@/i18n/language'
import { AppearanceMenu } from '@/shell/AppearanceMenu'
import { TokenMeter } from '../TokenMeter'
import { ChatPane } from './ChatPane'
import { VIEWS, WorkspaceContext, type Place, type View, type Workspace } from './context'
import { FilesPane } from './FilesPane'
import { PreviewPane } from './preview/PreviewPane'
import { ShareDialog } from './ShareDialog'
import { useProject } from './useProject'
import { VersionsPane } from './VersionsPane'

const CodePane = lazy(async () => ({ default: (await import('./code/CodePane')).CodePane }))
const ICONS = { chat: MessagesSquare, preview: Eye, code: Code, files: Files, versions: History }

export function WorkspacePage({ id }: { id: string }) {
  const t = useText().builder
  const { query, lostTouch } = useProject(id)
  return (
    <div className="flex h-dvh flex-col overflow-clip bg-sidebar">
      <header className="flex h-13 shrink-0 items-center gap-1.5 px-2 sm:px-3">
        <IconButton asChild label={t.projects}>
          <Link href="/build/projects">
            <ArrowLeft />
          </Link>
        </IconButton>
        <h1 className="truncate font-semibold">{query.data?.title || t.untitled}</h1>
        {query.data && <Actions project={query.data} />}
      </header>
      <ErrorAlert error={lostTouch} className="mx-3 mb-2" />
      <Loaded query={query} className="flex-1">
        {(project) => <Panes project={project} />}
      </Loaded>
    </div>
  )
}

function Actions({ project }: { project: Project }) {
  const t = useText().builder
  const [isSharing, setIsSharing] = useState(false)
  const limit = useQuery(builderQuery).data?.projectTokenLimit ?? 0
  return (
    <>
      <Badge>{t.version(project.head)}</Badge>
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

function Panes({ project }: { project: Project }) {
  const t = useText().builder
  const [view, setView] = useState<View>('preview')
  const [isOnChat, setIsOnChat] = useState(true)
  const [target, aim] = useState<Target>()
  const [place, setPlace] = useState<Place>()
  const show: Workspace['show'] = (name) => {
    setIsOnChat(name === 'chat')
    if (name !== 'chat') setView(name)
  }
  const openSource = (wanted: Place) => {
    setPlace(wanted)
    show('code')
  }
  const tabs = (names: readonly (View | 'chat')[], current: string) =>
    names.map((name) => {
      const Icon = ICONS[name]
      return (
        <Button
          key={name}
          variant="ghost"
          size="sm"
          aria-pressed={name === current}
          className="aria-pressed:bg-accent aria-pressed:text-foreground"
          onClick={() => show(name)}
        >
          <Icon className="max-sm:hidden" />
          {t.views[name]}
        </Button>
      )
    })

  return (
    <WorkspaceContext value={{ project, target, aim, show, openSource }}>
      <nav aria-label={t.viewsLabel} className="flex gap-1 overflow-x-auto px-2 pb-2 lg:hidden">
        {tabs(['chat', ...VIEWS], isOnChat ? 'chat' : view)}
      </nav>
      <main className="flex min-h-0 flex-1">
        <section
          aria-label={t.views.chat}
          className={cn(
            'flex min-w-0 flex-col max-lg:flex-1 lg:w-[min(34vw,30rem)] lg:shrink-0',
            !isOnChat && 'max-lg:hidden',
          )}
        >
          <ChatPane />
        </section>
        <section
          aria-label={t.views[view]}
          className={cn(
            'relative flex min-w-0 flex-1 flex-col overflow-hidden border-t bg-background lg:mr-3 lg:mb-3 lg:rounded-xl lg:border lg:shadow-xs',
            isOnChat && 'max-lg:hidden',
          )}
        >
          <nav
            aria-label={t.viewsLabel}
            className="flex h-11 shrink-0 items-center gap-1 border-b px-1.5 max-lg:hidden"
          >
            {tabs(VIEWS, view)}
          </nav>
          <PreviewPane isShown={view === 'preview'} />
          {view === 'code' && (
            <Suspense fallback={<Loading className="flex-1" />}>
              <CodePane place={place} />
            </Suspense>
          )}
          {view === 'files' && <FilesPane />}
          {view === 'versions' && <VersionsPane />}
        </section>
      </main>
    </WorkspaceContext>
  )
}
