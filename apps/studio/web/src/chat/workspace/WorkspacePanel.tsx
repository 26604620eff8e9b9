import { useQuery } from '@tanstack/react-query'
import { Download, FolderOpen, Trash2, X } from 'lucide-react'
import { useState } from 'react'
import { deleteFile, filesQuery } from '@/api/conversations'
import type { WorkspaceFile } from '@/api/types'
import { ConfirmDialog } from '@/components/FormDialog'
import { Loaded } from '@/components/Loaded'
import { Alert } from '@/components/ui/alert'
import { IconButton } from '@/components/ui/button'
import { Empty } from '@/components/ui/empty'
import { Sheet } from '@/components/ui/sheet'
import { useText } from '@/i18n/language'
import { useMediaQuery } from '@/state/useMediaQuery'
import { FileIcon, FileName } from './FileChip'

export function WorkspacePanel({ conversationId, onClose }: { conversationId: string; onClose: () => void }) {
  const t = useText().chat
  const isWide = useMediaQuery('(min-width: 70rem)')
  const query = useQuery(filesQuery(conversationId))

  const content = (
    <>
      <div className="flex h-14 shrink-0 items-center justify-between pr-3 pl-4">
        <h2 className="font-medium">{t.workspace}</h2>
        <IconButton label={t.closeWorkspace} onClick={onClose}>
          <X />
        </IconButton>
      </div>
      <div className="overflow-y-auto px-2 pb-3">
        <Loaded query={query}>
          {({ files, hasMore }) => (
            <>
              {files.length === 0 && <Empty icon={FolderOpen} title={t.noFiles} hint={t.noFilesHint} />}
              <ul>
                {files.map((file) => (
                  <FileRow key={file.path} conversationId={conversationId} file={file} />
                ))}
              </ul>
              {hasMore && <Alert className="mt-2">{t.moreFiles}</Alert>}
            </>
          )}
        </Loaded>
      </div>
    </>
  )

  return isWide ? (
    <section aria-label={t.workspace} className="flex w-80 shrink-0 flex-col border-l bg-sidebar">
      {content}
    </section>
  ) : (
    <Sheet title={t.workspace} side="right" onClose={onClose}>
      {content}
    </Sheet>
  )
}

function FileRow({ conversationId, file }: { conversationId: string; file: WorkspaceFile }) {
  const t = useText()
  const [isDeleting, setIsDeleting] = useState(false)

  return (
    <li className="flex items-center gap-2.5 py-1.5 pr-1 pl-2">
      <FileIcon path={file.path} url={file.url} />
      <FileName path={file.path} size={file.size} />
      <div className="flex">
        <IconButton asChild label={t.chat.download(file.path)}>
          <a href={file.url} download>
            <Download />
          </a>
        </IconButton>
        <IconButton label={t.chat.deleteFile(file.path)} onClick={() => setIsDeleting(true)}>
          <Trash2 />
        </IconButton>
      </div>
      {isDeleting && (
        <ConfirmDialog
          title={t.chat.deleteFileTitle}
          description={t.chat.deleteFileHint(file.path)}
          submitLabel={t.delete}
          action={() => deleteFile(conversationId, file.path)}
          onClose={() => setIsDeleting(false)}
        />
      )}
    </li>
  )
}
