import { useMutation } from '@tanstack/react-query'
import { changeGame } from '@/api/games'
import { stopWork } from '@/api/projects'
import { chosenModel } from '@/builder/choices'
import { PromptFrame } from '@/builder/PromptFrame'
import { UserWords } from '@/builder/workspace/cards/parts'
import { ModelPicker } from '@/chat/composer/ReplyOptions'
import { useAutoscroll } from '@/chat/useAutoscroll'
import { toastError } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { useDraft } from '@/state/draft'
import { useGame } from '../context'
import { ResumeNotice } from '../ResumeNotice'
import { isCutShort } from '../works'
import { CutShortCard } from './CutShortCard'
import { titleOf } from './title'
import { WorkCard } from './WorkCard'

export function GameChat() {
  const dictionary = useText()
  const t = dictionary.games
  const { project, works } = useGame()
  const { id, cards, isBusy } = project
  const [text, setText] = useDraft(`game.${id}.change`, '')
  const { boxRef } = useAutoscroll(String(cards.length))
  const sending = useMutation({
    mutationFn: () => changeGame(id, { content: text, ...chosenModel() }),
    onSuccess: () => setText(''),
  })
  const latest = cards.findLast(({ speaker }) => speaker !== 'user')

  return (
    <>
      <div ref={boxRef} tabIndex={0} className="relative min-h-0 flex-1 overflow-y-auto -outline-offset-2">
        <ol className="mx-auto flex max-w-2xl flex-col p-3 pt-1">
          {cards.map((card) => {
            if (card.speaker === 'user') return <UserWords key={card.position} text={card.text} />
            const work = works.find((other) => other.card === card)
            if (work) return <WorkCard key={card.position} work={work} />
            return isCutShort(card) && <CutShortCard key={card.position} card={card} />
          })}
        </ol>
      </div>
      <p role="status" className="sr-only">
        {latest && titleOf(latest, dictionary)}
      </p>
      <div className="mx-auto w-full max-w-2xl px-3 pb-3">
        <ResumeNotice className="pr-0 pl-1" />
        <PromptFrame
          text={text}
          label={t.change}
          placeholder={t.changeExample}
          isSending={sending.isPending}
          error={sending.error}
          onChange={setText}
          onSend={sending.mutate}
          onStop={isBusy ? () => void stopWork(id).catch(toastError) : undefined}
          options={<ModelPicker />}
        />
      </div>
    </>
  )
}
