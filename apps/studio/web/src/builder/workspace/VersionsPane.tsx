import { useQuery } from '@tanstack/react-query'
import { changesQuery, versionsQuery } from '@/api/projects'
import type { ChangedFile } from '@/api/types'
import { Loaded } from '@/components/Loaded'
import { Badge } from '@/components/ui/badge'
import { useText } from '@/i18n/language'
import { VerdictBadge } from './cards/parts'
import { useWorkspace } from './context'
import { Diff } from './Diff'
import { ScreenChanges } from './ScreenChanges'
import { VersionRow } from './VersionRow'

export function VersionsPane() {
  const { project, show } = useWorkspace()
  return (
    <Loaded query={useQuery(versionsQuery(project))} className="flex-1">
      {({ versions }) => (
        <ol className="relative min-h-0 flex-1 overflow-y-auto">
          {versions.map((version) => (
            <VersionRow
              key={version.number}
              project={project}
              version={version}
              badge={<VerdictBadge verdict={version.verdict} />}
              onRestored={() => show('preview')}
            >
              <Changes id={project.id} number={version.number} />
            </VersionRow>
          ))}
        </ol>
      )}
    </Loaded>
  )
}

function Changes({ id, number }: { id: string; number: number }) {
  const t = useText().builder.versions
  return (
    <Loaded query={useQuery(changesQuery(id, number))}>
      {({ files, screens }) => (
        <div className="flex flex-col gap-2 px-3 pb-3">
          <ScreenChanges projectId={id} screens={screens} />
          {files.length === 0 && <p className="pl-5 text-muted-foreground">{t.noChanges}</p>}
          {files.map((file) => (
            <FileChange key={file.path} file={file} />
          ))}
        </div>
      )}
    </Loaded>
  )
}

function FileChange({ file: { path, isNew, isRemoved, diff } }: { file: ChangedFile }) {
  const t = useText().builder.versions
  const isWhole = isNew || isRemoved
  return (
    <Diff
      title={<span className="font-mono">{path}</span>}
      diff={diff}
      isOpen={!isWhole}
      badge={isWhole && <Badge>{isNew ? t.added : t.removed}</Badge>}
    />
  )
}
