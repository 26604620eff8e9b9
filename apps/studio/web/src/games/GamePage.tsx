import { useQuery } from '@tanstack/react-query'
import { BookOpen, Gamepad2, History, Images, ScrollText, Workflow } from 'lucide-react'
import { useState } from 'react'
import { designQuery } from '@/api/games'
import type { Project } from '@/api/types'
import { ProjectFrame } from '@/builder/workspace/ProjectFrame'
import { SplitPanes } from '@/builder/workspace/SplitPanes'
import { Loaded } from '@/components/Loaded'
import { useText } from '@/i18n/language'
import { GameChat } from './chat/GameChat'
import { GameContext, VIEWS, type OpenGame, type View } from './context'
import { HistoryPane } from './history/HistoryPane'
import { AssetsPane } from './panes/AssetsPane'
import { DesignPane } from './panes/DesignPane'
import { NothingToPlay, PlayPane } from './panes/PlayPane'
import { RequestsPane } from './panes/RequestsPane'
import { PipelinePane } from './pipeline/PipelinePane'
import { worksOf } from './works'

const ICONS = {
  play: Gamepad2,
  pipeline: Workflow,
  design: BookOpen,
  assets: Images,
  history: History,
  requests: ScrollText,
}

export function GamePage({ id }: { id: string }) {
  const t = useText().games
  return (
    <ProjectFrame id={id} back={{ href: '/games', label: t.yours }} untitled={t.untitled}>
      {(project) => <Panes project={project} />}
    </ProjectFrame>
  )
}

function Panes({ project }: { project: Project }) {
  const t = useText().games
  const design = useQuery(designQuery(project, project.head))
  const [chosen, setChosen] = useState<View>()
  const [isOnChat, setIsOnChat] = useState(true)
  const show: OpenGame['show'] = (name) => {
    setIsOnChat(name === 'chat')
    if (name !== 'chat') setChosen(name)
  }
  const view = chosen ?? (project.isBusy || design.data?.isPlayable === false ? 'pipeline' : 'play')

  function otherPane() {
    if (view === 'play' && design.data?.isPlayable) return null
    if (view === 'pipeline') return <PipelinePane />
    if (view === 'history') return <HistoryPane />
    if (view === 'requests') return <RequestsPane />
    const Pane = { play: NothingToPlay, design: DesignPane, assets: AssetsPane }[view]
    return (
      <Loaded query={design} className="flex-1">
        {(loaded) => <Pane design={loaded} />}
      </Loaded>
    )
  }

  return (
    <GameContext value={{ project, works: worksOf(project.cards), show }}>
      <SplitPanes
        views={VIEWS.map((name) => ({ name, label: t.views[name], Icon: ICONS[name] }))}
        view={view}
        isOnChat={isOnChat}
        onShow={show}
        chat={<GameChat />}
      >
        {design.data?.isPlayable && <PlayPane design={design.data} isShown={view === 'play'} />}
        {otherPane()}
      </SplitPanes>
    </GameContext>
  )
}
