import { useQuery } from '@tanstack/react-query'
import { Download } from 'lucide-react'
import { sourceQuery, sourcesQuery, sourceUrl } from '@/api/projects'
import { queryClient } from '@/api/queryClient'
import { CopyButton } from '@/components/CopyButton'
import { Loaded } from '@/components/Loaded'
import { IconButton } from '@/components/ui/button'
import { formatBytes } from '@/i18n/format'
import { useText } from '@/i18n/language'
import { SourceLink } from './cards/parts'
import { useWorkspace } from './context'

export function FilesPane() {
  const t = useText().builder.files
  const { project } = useWorkspace()
  return (
    <Loaded query={useQuery(sourcesQuery(project))} className="flex-1">
      {({ files }) => (
        <div className="relative min-h-0 flex-1 overflow-auto">
          <table className="w-full table-fixed text-left tabular-nums">
            <thead className="sticky top-0 bg-background text-xs text-muted-foreground">
              <tr className="*:h-9 *:px-2 *:font-medium">
                <th className="pl-4!">{t.name}</th>
                <th className="w-20 max-sm:hidden">{t.type}</th>
                <th className="w-20 text-right">{t.size}</th>
                <th className="w-14 text-right">{t.lines}</th>
                <th className="w-22 pointer-coarse:w-28">
                  <span className="sr-only">{t.actions}</span>
                </th>
              </tr>
            </thead>
            <tbody>
              {files.map((file) => (
                <tr key={file.path} className="border-t *:px-2 hover:bg-muted/60">
                  <td className="pl-4!">
                    <span className="flex">
                      <SourceLink file={file.path} />
                    </span>
                  </td>
                  <td className="truncate text-xs text-muted-foreground uppercase max-sm:hidden">
                    {/[^/]\.([^./]+)$/.exec(file.path)?.[1] ?? '–'}
                  </td>
                  <td className="text-right text-muted-foreground">{formatBytes(file.size)}</td>
                  <td className="text-right text-muted-foreground">{file.lines ?? '–'}</td>
                  <td>
                    <span className="flex justify-end py-1">
                      {file.lines !== null && (
                        <CopyButton
                          label={t.copy(file.path)}
                          text={() => queryClient.fetchQuery(sourceQuery(project.id, file))}
                        />
                      )}
                      <IconButton asChild label={t.download(file.path)}>
                        <a href={sourceUrl(project.id, file.path)} download>
                          <Download />
                        </a>
                      </IconButton>
                    </span>
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </Loaded>
  )
}
