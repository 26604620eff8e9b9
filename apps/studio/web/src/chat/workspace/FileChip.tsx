import { useQuery } from '@tanstack/react-query'
import { Download, FileImage, FileSpreadsheet, FileText, Presentation } from 'lucide-react'
import { use, useState } from 'react'
import { filesQuery } from '@/api/conversations'
import type { WorkspaceFile } from '@/api/types'
import { Alert } from '@/components/ui/alert'
import { formatBytes, formatRanges } from '@/i18n/format'
import { useText } from '@/i18n/language'
import { WorkspaceContext } from '@/markdown/context'
import { isPicture } from '@/markdown/target'

const CHIP = 'flex max-w-full items-center gap-2.5 rounded-xl border bg-card py-1.5 pr-3 pl-1.5 sm:max-w-72'

/** A file in a message: a download for its owner, and only a name for the admin. */
export function FileChip({ file }: { file: WorkspaceFile }) {
  const t = useText().chat
  const workspace = use(WorkspaceContext)
  const chip = workspace ? <DownloadChip conversationId={workspace} file={file} /> : <PlainChip file={file} />
  if (!file.unreadPages?.length) return chip

  return (
    <div className="flex max-w-full flex-col gap-1.5 sm:max-w-72">
      {chip}
      <Alert variant="warning">{t.unreadPages(file.unreadPages.length, formatRanges(file.unreadPages))}</Alert>
    </div>
  )
}

function PlainChip({ file, note }: { file: WorkspaceFile; note?: string }) {
  return (
    <div className={CHIP}>
      <FileIcon path={file.path} />
      <FileName path={file.path} size={file.size} note={note} />
    </div>
  )
}

function DownloadChip({ conversationId, file }: { conversationId: string; file: WorkspaceFile }) {
  const t = useText()
  const { data: listing, isFetchedAfterMount } = useQuery(filesQuery(conversationId))
  // A list that is older than the chip, or is cut short, may lack a file that exists.
  const isListWhole = isFetchedAfterMount && listing && !listing.hasMore
  if (isListWhole && !listing.files.some(({ path }) => path === file.path)) {
    return <PlainChip file={file} note={t.chat.fileGone} />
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

/** A `note` is shown in place of the size. */
export function FileName({ path, size, note }: { path: string; size: number; note?: string }) {
  return (
    <span className="min-w-0 flex-1">
      <span title={path} className="block truncate font-medium">
        {path}
      </span>
      <span className="block text-xs text-muted-foreground">{note ?? formatBytes(size)}</span>
    </span>
  )
}

function iconFor(path: string) {
  if (isPicture(path)) return <FileImage />
  if (/\.(xlsx?|ods|[ct]sv)$/i.test(path)) return <FileSpreadsheet />
  return /\.pptx$/i.test(path) ? <Presentation /> : <FileText />
}
