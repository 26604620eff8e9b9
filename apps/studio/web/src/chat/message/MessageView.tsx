import { Undo2 } from 'lucide-react'
import { memo } from 'react'
import type { Message } from '@/api/types'
import { CopyButton } from '@/components/CopyButton'
import { ErrorBoundary } from '@/components/ErrorBoundary'
import { IconButton } from '@/components/ui/button'
import { cn } from '@/components/ui/cn'
import { formatTime } from '@/i18n/format'
import { useText } from '@/i18n/language'
import { FileChip } from '../workspace/FileChip'
import { ReplyBody } from './ReplyBody'

const PLAIN_TEXT = 'text-[0.9375rem] leading-7 wrap-anywhere whitespace-pre-wrap'

type Props = {
  message: Message
  /** Counted from 1. It tells one message's buttons from another's. */
  position: number
  isLast: boolean
  /** Absent for a reader who can't change the conversation. */
  onRewind?: (message: Message) => void
}

export const MessageView = memo(function MessageView({ message, position, isLast, onRewind }: Props) {
  const { message: t, locale } = useText()
  const { role, status, content, attachments, model, createdAt } = message
  const isUser = role === 'user'

  return (
    <article data-role={role} data-status={status} aria-busy={status === 'running'} className="group/message">
      <h2 className="sr-only">{t.speakers[role]}</h2>
      {isUser ? (
        <div className="flex flex-col items-end gap-2">
          <div className="flex max-w-full flex-wrap justify-end gap-2 empty:hidden">
            {attachments.map((file, index) => (
              <FileChip key={index} file={file} />
            ))}
          </div>
          {content && (
            <p className={cn(PLAIN_TEXT, 'max-w-[85%] rounded-2xl rounded-br-md bg-accent px-4 py-2')}>
              {content}
            </p>
          )}
        </div>
      ) : (
        <ErrorBoundary fallback={<p className={PLAIN_TEXT}>{content}</p>}>
          <ReplyBody reply={message} />
        </ErrorBoundary>
      )}
      <div
        className={cn(
          'mt-1 flex items-center transition-opacity',
          isUser ? 'justify-end' : '-ml-2',
          (!isLast || status === 'running') &&
            'group-focus-within/message:opacity-100! group-hover/message:opacity-100! mouse:opacity-0',
        )}
      >
        {content && status !== 'running' && <CopyButton label={t.copy(position)} text={content} />}
        {onRewind && (
          <IconButton label={t.rewindFrom(position)} onClick={() => onRewind(message)}>
            <Undo2 />
          </IconButton>
        )}
        {model && !isUser && (
          <span title={formatTime(createdAt, locale)} className="ml-2 truncate text-xs text-muted-foreground">
            {model}
          </span>
        )}
      </div>
    </article>
  )
})
