import { useQuery } from '@tanstack/react-query'
import { ArrowUp, Square } from 'lucide-react'
import type { ReactNode, Ref } from 'react'
import { builderQuery } from '@/api/projects'
import { MessageInput } from '@/chat/composer/MessageInput'
import { ErrorAlert } from '@/components/ErrorAlert'
import { Alert } from '@/components/ui/alert'
import { IconButton } from '@/components/ui/button'
import { Spinner } from '@/components/ui/spinner'
import { describeReason } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { useMe } from '@/shell/session'

export type PromptProps = {
  text: string
  placeholder: string
  isSending: boolean
  error: unknown
  onChange: (text: string) => void
  onSend: () => void
  /** While work is under way. */
  onStop?: () => void
  above?: ReactNode
  options?: ReactNode
}

type Props = PromptProps & {
  label?: string
  sendLabel?: string
  below?: ReactNode
  /** While there is a word to complete, Enter does that and sends nothing. */
  onComplete?: () => void
  /** Takes the files that are pasted. */
  onFiles?: (files: File[]) => void
  /** With one, a message needs no words. */
  hasAttachment?: boolean
  ref?: Ref<HTMLDivElement>
}

/** A box for words that start work on a project. It says why, if none can start. */
export function PromptFrame({
  text,
  label,
  sendLabel,
  placeholder,
  isSending,
  error,
  onChange,
  onSend,
  onStop,
  onComplete,
  onFiles,
  hasAttachment,
  above,
  below,
  options,
  ref,
}: Props) {
  const t = useText()
  const { models } = useMe()
  const problem = useQuery(builderQuery).data?.problem
  const hasContent = text.trim() !== '' || hasAttachment
  const canSend = hasContent && models.length > 0 && !problem && !onStop && !isSending

  return (
    <div ref={ref} className="flex flex-col gap-2">
      {problem && <Alert variant="warning">{describeReason({ kind: 'no_sandbox' }, t)}</Alert>}
      {models.length === 0 && <Alert variant="warning">{describeReason({ kind: 'no_model' }, t)}</Alert>}
      <ErrorAlert error={error} />
      <div className="relative rounded-2xl border border-input bg-card text-left shadow-md shadow-black/4 transition-colors has-[textarea:focus]:border-primary/70">
        {above}
        <MessageInput
          text={text}
          label={label}
          placeholder={placeholder}
          isLocked={isSending}
          onChange={onChange}
          onFiles={onFiles}
          onEnter={() => (onComplete ? onComplete() : canSend && onSend())}
        />
        {below}
        <div className="flex items-end gap-1 p-2">
          <div className="flex min-h-9 min-w-0 flex-1 flex-wrap items-center">{options}</div>
          {onStop ? (
            <IconButton
              actsOnce
              label={t.builder.stop}
              variant="default"
              size="icon"
              className="rounded-full"
              onClick={onStop}
            >
              <Square className="size-3.5 fill-current" />
            </IconButton>
          ) : (
            <IconButton
              actsOnce
              label={sendLabel ?? t.chat.send}
              variant="default"
              size="icon"
              className="rounded-full"
              disabled={!canSend}
              onClick={onSend}
            >
              {isSending ? <Spinner /> : <ArrowUp className="size-4.5" />}
            </IconButton>
          )}
        </div>
      </div>
    </div>
  )
}
