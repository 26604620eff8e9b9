import { ArrowDown } from 'lucide-react'
import { useState } from 'react'
import type { Conversation, Message } from '@/api/types'
import { ConfirmDialog } from '@/components/FormDialog'
import { IconButton } from '@/components/ui/button'
import { useText } from '@/i18n/language'
import { WorkspaceContext } from '@/markdown/context'
import { rewind } from './actions'
import { MessageView } from './message/MessageView'
import { NextSteps } from './NextSteps'
import { useAutoscroll } from './useAutoscroll'

export function Transcript({ conversation }: { conversation: Conversation }) {
  const t = useText()
  const { id, messages } = conversation
  const last = messages.at(-1)
  const { boxRef, isAway, holdOnExpand, scrollToEnd } = useAutoscroll(last?.id)
  const [rewinding, setRewinding] = useState<Message>()

  return (
    <div className="relative min-h-0 flex-1">
      <div
        ref={boxRef}
        onClick={holdOnExpand}
        className="relative h-full scroll-py-6 overflow-y-auto mask-y-from-[calc(100%-0.75rem)]"
      >
        <section
          aria-label={t.chat.messages}
          className="mx-auto flex max-w-3xl flex-col gap-3 px-4 pt-4 pb-8 sm:px-6"
        >
          <WorkspaceContext value={id}>
            {messages.map((message, index) => (
              <MessageView
                key={message.id}
                message={message}
                position={index + 1}
                isLast={message === last}
                onRewind={setRewinding}
              />
            ))}
          </WorkspaceContext>
          <NextSteps conversation={conversation} />
        </section>
      </div>
      <p role="status" className="sr-only">
        {last?.role === 'assistant' && (last.status === 'running' ? t.message.working : t.chat.replyEnded)}
      </p>
      {isAway && (
        <IconButton
          label={t.chat.toLatest}
          variant="outline"
          size="icon"
          className="absolute bottom-3 left-1/2 -translate-x-1/2 rounded-full border-input shadow-md"
          onClick={scrollToEnd}
        >
          <ArrowDown />
        </IconButton>
      )}
      {rewinding && (
        <ConfirmDialog
          title={t.message.rewindTitle}
          description={t.message.rewindHints[rewinding.role]}
          submitLabel={t.message.rewind}
          action={() => rewind(id, rewinding)}
          onClose={() => setRewinding(undefined)}
        />
      )}
    </div>
  )
}
