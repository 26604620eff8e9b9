import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { changeGame } from '@/api/games'
import { stopWork } from '@/api/projects'
import { chosenModel } from '@/builder/choices'
import { PromptFrame } from '@/builder/PromptFrame'
import { UserWords } from '@/builder/workspace/cards/parts'
import { ModelPicker } from '@/chat/composer/ReplyOptions'
import { useAutoscroll } from '@/chat/useAutoscroll'
import { toastError } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { useGame } from '../context'
import { WorkCard } from './WorkCard'

export function GameChat() {
  const { games: t, builder } = useText()
  const { project, works } = useGame()
  const { id, cards, isBusy } = project
  const [text, setText] = useState('')
  const { boxRef } = useAutoscroll(String(works.length))
  const sending = useMutation({
    mutationFn: () => changeGame(id, { content: text, ...chosenModel() }),
    onSuccess: () => setText(''),
  })
  const latest = works.at(-1)

  return (
    <>
      <div ref={boxRef} tabIndex={0} className="relative min-h-0 flex-1 overflow-y-auto -outline-offset-2">
        <ol className="mx-auto flex max-w-2xl flex-col p-3 pt-1">
          {cards.map((card) => {
            if (card.speaker === 'user') return <UserWords key={card.position} text={card.text} />
            const work = works.find((other) => other.card === card)
            return work && <WorkCard key={card.position} work={work} isLast={work === latest} />
          })}
        </ol>
      </div>
      <p role="status" className="sr-only">
        {latest &&
          (latest.card.status === 'running'
            ? t.stages[latest.stage].busy
            : builder.status[latest.card.status])}
      </p>
      <div className="mx-auto w-full max-w-2xl px-3 pb-3">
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
