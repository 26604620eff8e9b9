import { ArrowUp, Paperclip, Square } from 'lucide-react'
import { stopReply } from '@/api/conversations'
import { FilePicker } from '@/components/FilePicker'
import { IconButton } from '@/components/ui/button'
import { Spinner } from '@/components/ui/spinner'
import { toastError } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { useMe, useSite } from '@/shell/session'
import { useStore } from '@/state/store'
import { sendDraft } from '../actions'
import { ComposerNotices } from './ComposerNotices'
import { changeDraft, draftOf, sendingIn } from './draft'
import { DraftAttachments } from './DraftAttachments'
import { MessageInput } from './MessageInput'
import { ModelPicker, ThinkingSwitch } from './ReplyOptions'
import { useAttach } from './useAttach'

type Props = { conversationId?: string; isReplying: boolean; hasThought: boolean }

export function Composer({ conversationId: id, isReplying, hasThought }: Props) {
  const t = useText().chat
  const { models, hasBash } = useMe()
  const { attachmentsAllowed } = useSite()
  const { text, attachments } = useStore(draftOf(id))
  const isSending = useStore(sendingIn).includes(id)
  const attach = useAttach(id)
  const hasContent = text.trim() !== '' || attachments.length > 0
  const canSend = hasContent && models.length > 0 && !isReplying && !isSending
  const send = () => canSend && sendDraft(id)

  return (
    <div className="mx-auto flex w-full max-w-3xl flex-col gap-2 px-3 pb-3 sm:px-4 sm:pb-4">
      <ComposerNotices conversationId={id} attachments={attachments} />
      <div className="rounded-2xl border border-input bg-card shadow-md shadow-black/4 transition-colors has-[textarea:focus]:border-primary/70">
        <DraftAttachments
          attachments={attachments}
          isLocked={isSending}
          onChange={(left) => changeDraft(id, { attachments: left })}
        />
        <MessageInput
          text={text}
          isLocked={isSending}
          onChange={(typed) => changeDraft(id, { text: typed })}
          onEnter={send}
          onFiles={attach}
        />
        <div className="flex items-center gap-1.5 p-2">
          {attachmentsAllowed && (
            <FilePicker label={t.attachInput} multiple onPick={attach}>
              <IconButton label={t.attach} className="rounded-full" disabled={isSending}>
                <Paperclip />
              </IconButton>
            </FilePicker>
          )}
          <ThinkingSwitch hasThought={hasThought} />
          <div className="ml-auto flex min-w-0 items-center gap-1.5">
            <ModelPicker />
            {isReplying && id ? (
              <IconButton
                actsOnce
                label={t.stop}
                variant="default"
                size="icon"
                className="rounded-full"
                onClick={() => stopReply(id).catch(toastError)}
              >
                <Square className="size-3.5 fill-current" />
              </IconButton>
            ) : (
              <IconButton
                actsOnce
                label={t.send}
                variant="default"
                size="icon"
                className="rounded-full"
                disabled={!canSend}
                onClick={send}
              >
                {isSending ? <Spinner /> : <ArrowUp className="size-4.5" />}
              </IconButton>
            )}
          </div>
        </div>
      </div>
      {!hasBash && <p className="text-center text-xs text-muted-foreground">{t.noBash}</p>}
    </div>
  )
}
