import { useQuery } from '@tanstack/react-query'
import { Workflow } from 'lucide-react'
import { outlineQuery } from '@/api/games'
import { Loaded } from '@/components/Loaded'
import { Empty } from '@/components/ui/empty'
import { useText } from '@/i18n/language'
import { useGame } from '../context'
import { useChosenWork } from '../useChosenWork'
import { Faults } from './Faults'
import { Graph } from './Graph'
import { statesOf } from './states'

export function PipelinePane() {
  const t = useText().games
  const { works } = useGame()
  const outline = useQuery(outlineQuery)
  const { work, picker } = useChosenWork()
  if (!work) return <Empty icon={Workflow} title={t.pipeline.empty} />
  return (
    <Loaded query={outline} className="flex-1">
      {(loaded) => (
        <div className="relative min-h-0 flex-1 overflow-y-auto [scrollbar-gutter:stable] p-3 sm:p-5">
          <div className="mx-auto max-w-6xl">
            <h2 className="sr-only">{t.views.pipeline}</h2>
            {picker}
            <Graph phases={statesOf(loaded, work, works)} edges={loaded.edges} faults={work.faults} />
            <Faults faults={work.faults} />
          </div>
        </div>
      )}
    </Loaded>
  )
}
