import { useQuery } from '@tanstack/react-query'
import { History } from 'lucide-react'
import { designQuery } from '@/api/games'
import { versionsQuery } from '@/api/projects'
import type { Version } from '@/api/types'
import { VerdictBadge } from '@/builder/workspace/cards/parts'
import { VersionRow } from '@/builder/workspace/VersionRow'
import { Loaded } from '@/components/Loaded'
import { Alert } from '@/components/ui/alert'
import { Empty } from '@/components/ui/empty'
import { describeReason } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { useGame } from '../context'
import { Diagnostics } from '../Diagnostics'
import { Evaluation, Playtest } from '../verdicts'
import { Comparison } from './Comparison'

export function HistoryPane() {
  const t = useText().games
  const { project, show } = useGame()
  return (
    <Loaded query={useQuery(versionsQuery(project))} className="flex-1">
      {({ versions: all }) => {
        const versions = madeVersions(all, t.history.first)
        if (versions.length === 0)
          return <Empty icon={History} title={t.history.empty} hint={t.history.emptyHint} />
        return (
          <div className="relative min-h-0 flex-1 overflow-y-auto">
            <ol aria-label={t.history.versions}>
              {versions.map((version) => (
                <VersionRow
                  key={version.number}
                  project={project}
                  version={version}
                  badge={<VerdictBadge verdict={version.verdict} names={t.verdicts} />}
                  onRestored={() => show('play')}
                >
                  <Verdicts version={version} />
                </VersionRow>
              ))}
            </ol>
            <Comparison versions={versions} />
          </div>
        )
      }}
    </Loaded>
  )
}

/** Without the first, which holds only the brief. Until a change is made, the rest carry on its summary. */
function madeVersions(all: Version[], firstDesign: string) {
  const start = all.find(({ origin }) => origin === 'template')
  return all
    .filter((version) => version !== start)
    .map((version) => (version.summary === start?.summary ? { ...version, summary: firstDesign } : version))
}

function Verdicts({ version: { number, problems } }: { version: Version }) {
  const dictionary = useText()
  const t = dictionary.games.history
  const { project } = useGame()
  return (
    <Loaded query={useQuery(designQuery(project, number))}>
      {({ evaluation, playtest, images }) => {
        const count = images.filter(({ source }) => source === 'placeholder').length
        return (
          <div className="flex flex-col gap-4 px-3 pb-4 sm:pl-19">
            {count > 0 && (
              <Alert variant="warning">{describeReason({ kind: 'images_missing', count }, dictionary)}</Alert>
            )}
            {count === 0 && problems && (
              <div className="flex flex-col gap-2">
                <Alert variant="warning">{t.problems}</Alert>
                <Diagnostics lines={[problems]} />
              </div>
            )}
            {evaluation && <Evaluation evaluation={evaluation} />}
            {playtest && <Playtest playtest={playtest} />}
            {!evaluation && !playtest && <p className="text-muted-foreground">{t.noVerdicts}</p>}
          </div>
        )
      }}
    </Loaded>
  )
}
