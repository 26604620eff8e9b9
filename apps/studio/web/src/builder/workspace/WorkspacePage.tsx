import { Code, Eye, Files, History } from 'lucide-react'
import { lazy, Suspense, useState } from 'react'
import type { Project, Target } from '@/api/types'
import { Loading } from '@/components/Loaded'
import { useText } from '@/i18n/language'
import { useDraft } from '@/state/draft'
import { ChatPane } from './ChatPane'
import { VIEWS, WorkspaceContext, type Place, type View, type Workspace } from './context'
import { FilesPane } from './FilesPane'
import { PreviewPane } from './preview/PreviewPane'
import { ProjectFrame } from './ProjectFrame'
import { SplitPanes } from './SplitPanes'
import { VersionsPane } from './VersionsPane'

const CodePane = lazy(async () => ({ default: (await import('./code/CodePane')).CodePane }))
const ICONS = { preview: Eye, code: Code, files: Files, versions: History }

export function WorkspacePage({ id }: { id: string }) {
  const t = useText().builder
  return (
    <ProjectFrame id={id} back={{ href: '/build/projects', label: t.projects }} untitled={t.untitled}>
      {(project) => <Panes project={project} />}
    </ProjectFrame>
  )
}

function Panes({ project }: { project: Project }) {
  const t = useText().builder
  const [view, setView] = useState<View>('preview')
  const [isOnChat, setIsOnChat] = useState(true)
  const [target, aim] = useDraft<Target | undefined>(`project.${project.id}.target`, undefined)
  const [place, setPlace] = useState<Place>()
  const show: Workspace['show'] = (name) => {
    setIsOnChat(name === 'chat')
    if (name !== 'chat') setView(name)
  }
  const openSource = (wanted: Place) => {
    setPlace(wanted)
    show('code')
  }

  return (
    <WorkspaceContext value={{ project, target, aim, show, openSource }}>
      <SplitPanes
        views={VIEWS.map((name) => ({ name, label: t.views[name], Icon: ICONS[name] }))}
        view={view}
        isOnChat={isOnChat}
        onShow={show}
        chat={<ChatPane />}
      >
        <PreviewPane isShown={view === 'preview'} />
        {view === 'code' && (
          <Suspense fallback={<Loading className="flex-1" />}>
            <CodePane place={place} />
          </Suspense>
        )}
        {view === 'files' && <FilesPane />}
        {view === 'versions' && <VersionsPane />}
      </SplitPanes>
    </WorkspaceContext>
  )
}
