import { useMutation } from '@tanstack/react-query'
import { MessagesSquare, MousePointerClick, X } from 'lucide-react'
import { instruct, stopWork } from '@/api/projects'
import type { Card } from '@/api/types'
import { useAutoscroll } from '@/chat/useAutoscroll'
import { IconButton } from '@/components/ui/button'
import { Empty } from '@/components/ui/empty'
import { toastError } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { useDraft } from '@/state/draft'
import { instructionOf } from '../choices'
import { uploadPictures, usePictureDraft } from '../pictures/draft'
import { PromptBox } from '../PromptBox'
import { SourceLink } from './cards/parts'
import { CardView } from './cards/CardView'
import { useWorkspace } from './context'
import { UnfinishedWork } from './UnfinishedWork'

export function ChatPane() {
  const t = useText().builder
  const { project, target, aim } = useWorkspace()
  const { id, cards, isBusy } = project
  const [text, setText] = useDraft(`project.${id}.text`, '')
  const [pictures, pictureDraft] = usePictureDraft(`project.${id}`)
  const { boxRef, holdOnExpand } = useAutoscroll(
    String(cards.findLast(({ speaker }) => speaker === 'user')?.position),
  )
  const sending = useMutation({
    async mutationFn() {
      const hashes = await uploadPictures(id, pictures)
      await instruct(id, { ...instructionOf(text.trim() || t.pictures.request), target, pictures: hashes })
    },
    onSuccess() {
      setText('')
      pictureDraft.set([])
      aim(undefined)
    },
  })
  const latest = cards.at(-1)

  return (
    <>
      <div ref={boxRef} className="relative min-h-0 flex-1 overflow-y-auto" onClick={holdOnExpand}>
        <div className="mx-auto max-w-2xl p-3 pt-1">
          {cards.length === 0 && <Empty icon={MessagesSquare} title={t.noMessages} hint={t.noMessagesHint} />}
          <ol className="flex flex-col">
            {byLane(cards).map((card) => (
              <CardView key={card.position} card={card} />
            ))}
          </ol>
          <UnfinishedWork />
        </div>
      </div>
      <p role="status" className="sr-only">
        {latest &&
          latest.speaker !== 'user' &&
          `${t.roles[latest.speaker].title}: ${t.status[latest.status]}`}
      </p>
      <div className="mx-auto w-full max-w-2xl px-3 pb-3">
        <PromptBox
          text={text}
          pictureDraft={pictureDraft}
          placeholder={target ? t.changeElement : t.change}
          isSending={sending.isPending}
          error={sending.error}
          onChange={setText}
          onSend={sending.mutate}
          onStop={isBusy ? () => void stopWork(id).catch(toastError) : undefined}
          above={
            target && (
              <p className="mx-2 mt-2 flex items-center gap-2 rounded-lg bg-primary/8 pl-2.5 text-xs">
                <MousePointerClick className="text-primary" />
                <span className="truncate font-medium">{target.label}</span>
                <SourceLink {...target} />
                <IconButton label={t.unaim} className="ml-auto" onClick={() => aim(undefined)}>
                  <X />
                </IconButton>
              </p>
            )
          }
        />
      </div>
    </>
  )
}

/** The cards of a race come as they happen, and read better one model after the other. */
function byLane(cards: Card[]) {
  const ordered: Card[] = []
  const second: Card[] = []
  for (const card of cards) {
    if (card.lane === 1) second.push(card)
    else ordered.push(...(card.lane === null ? second.splice(0) : []), card)
  }
  return [...ordered, ...second]
}
