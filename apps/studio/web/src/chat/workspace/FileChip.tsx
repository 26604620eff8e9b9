import { Download, FileImage, FileSpreadsheet, FileText, Presentation } from 'lucide-react'
import { use, useState } from 'react'
import type { WorkspaceFile } from '@/api/types'
import { formatBytes } from '@/i18n/format'
import { useText } from '@/i18n/language'
import { WorkspaceContext } from '@/markdown/context'
import { isPicture } from '@/markdown/target'

const CHIP = 'flex max-w-full items-center gap-2.5 rounded-xl border bg-card py-1.5 pr-3 pl-1.5 sm:max-w-72'

/** A file in a message: a download for its owner, and only a name for the admin. */
export function FileChip({ file }: { file: WorkspaceFile }) {
  const t = useText()
  const canDownload = use(WorkspaceContext) !== null

  if (!canDownload) {
    return (
      <div className={CHIP}>
        <FileIcon path={file.path} />
        <FileName path={file.path} size={file.size} />
      </div>
    )
  }
  return (
    <a href={file.url} download className={`${CHIP} hover:bg-muted`}>
      <span className="sr-only">{t.chat.download('')}</span>
      <FileIcon path={file.path} url={file.url} />
      <FileName path={file.path} size={file.size} />
      <Download className="ml-1 text-muted-foreground" />
    </a>
  )
}

/** A picture with a URL is its own icon. */
export function FileIcon({ path, url }: { path: string; url?: string }) {
  const [isMissing, setIsMissing] = useState(false)

  return (
    <span className="grid size-9 shrink-0 place-items-center overflow-hidden rounded-lg bg-primary/10 text-primary">
      {url && isPicture(path) && !isMissing ? (
        <img
          src={url}
          alt=""
          loading="lazy"
          className="size-9 object-cover"
          onError={() => setIsMissing(true)}
        />
      ) : (
        iconFor(path)
      )}
    </span>
  )
}

export function FileName({ path, size }: { path: string; size: number }) {
  return (
    <span className="min-w-0 flex-1">
      <span title={path} className="block truncate font-medium">
        {path}
      </span>
      <span className="block text-xs text-muted-foreground">{formatBytes(size)}</span>
    </span>
  )
}

function iconFor(path: string) {
  if (isPicture(path)) return <FileImage />
  if (/\.(xlsx?|ods|[ct]sv)$/i.test(path)) return <FileSpreadsheet />
  return /\.pptx$/i.test(path) ? <Presentation /> : <FileText />
}
