import { FileDown, FolderOpen } from 'lucide-react'
import { useRef, useState } from 'react'
import { exportUrl } from '@/api/conversations'
import { Loaded } from '@/components/Loaded'
import { IconButton } from '@/components/ui/button'
import { useText } from '@/i18n/language'
import { PageHeader } from '@/shell/Shell'
import { Composer } from './composer/Composer'
import { DropZone } from './composer/DropZone'
import { Transcript } from './Transcript'
import { useConversation } from './useConversation'
import { Welcome } from './Welcome'
import { WorkspacePanel } from './workspace/WorkspacePanel'

/** With no id it is a new chat, which the server hears of with its first message. */
export function ChatPage({ id }: { id?: string }) {
  const { chat: t, locale } = useText()
  const query = useConversation(id)
  const conversation = query.data
  const messages = conversation?.messages ?? []
  const [showsWorkspace, setShowsWorkspace] = useState(false)
  const workspaceButton = useRef<HTMLButtonElement>(null)

  function closeWorkspace() {
    setShowsWorkspace(false)
    workspaceButton.current?.focus()
  }

  return (
    <>
      <DropZone conversationId={id}>
        <PageHeader title={id ? conversation?.title || t.untitled : t.newChat}>
          {conversation && (
            <>
              <IconButton asChild label={t.export}>
                <a href={exportUrl(conversation.id, locale)} download>
                  <FileDown />
                </a>
              </IconButton>
              <IconButton
                ref={workspaceButton}
                label={t.workspace}
                aria-expanded={showsWorkspace}
                onClick={() => setShowsWorkspace(!showsWorkspace)}
              >
                <FolderOpen />
              </IconButton>
            </>
          )}
        </PageHeader>
        {id ? (
          <Loaded query={query} className="flex-1">
            {(loaded) =>
              messages.length > 0 ? <Transcript conversation={loaded} /> : <Welcome conversationId={id} />
            }
          </Loaded>
        ) : (
          <Welcome />
        )}
        {(!id || conversation) && (
          <Composer
            conversationId={id}
            isReplying={messages.at(-1)?.status === 'running'}
            hasThought={messages.some(({ parts }) => parts.some(({ type }) => type === 'thinking'))}
          />
        )}
      </DropZone>
      {id && showsWorkspace && <WorkspacePanel conversationId={id} onClose={closeWorkspace} />}
    </>
  )
}
