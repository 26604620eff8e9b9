import { CornerDownRight, RotateCw } from 'lucide-react'
import type { Conversation, Message } from '@/api/types'
import { Button } from '@/components/ui/button'
import { useText } from '@/i18n/language'
import { retry, sendText } from './actions'

const UNFINISHED: Message['status'][] = ['failed', 'interrupted', 'stopped']

/** Under the last message: a way to ask again if it is no answer, or else the suggestions. */
export function NextSteps({ conversation: { id, messages } }: { conversation: Conversation }) {
  const t = useText()
  const last = messages.at(-1)
  const question = messages.findLast(({ role }) => role === 'user')
  if (!last || !question) return null

  if (last === question || UNFINISHED.includes(last.status)) {
    return (
      <Button actsOnce variant="outline" className="self-start" onClick={() => retry(id, question)}>
        <RotateCw />
        {last === question ? t.message.askAgain : t.message.retry}
      </Button>
    )
  }
  if (last.suggestions.length === 0) return null

  return (
    <ul aria-label={t.chat.suggestions} className="flex animate-appear flex-col items-start gap-2">
      {last.suggestions.slice(0, 3).map((suggestion, index) => (
        <li key={index}>
          <Button
            actsOnce
            variant="outline"
            className="h-auto items-start rounded-xl py-2 text-left font-normal wrap-anywhere whitespace-normal shadow-none"
            onClick={() => sendText(id, suggestion)}
          >
            <CornerDownRight className="mt-0.5 text-muted-foreground" />
            {suggestion}
          </Button>
        </li>
      ))}
    </ul>
  )
}
