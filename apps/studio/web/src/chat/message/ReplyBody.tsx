import { memo } from 'react'
import type { Message, Part } from '@/api/types'
import { ProblemAlert } from '@/components/ProblemAlert'
import { Alert } from '@/components/ui/alert'
import { useText } from '@/i18n/language'
import { Markdown } from '@/markdown/Markdown'
import { Thinking } from './Thinking'
import { ToolCall } from './ToolCall'

export function ReplyBody({ reply: { parts, status, problem } }: { reply: Message }) {
  const t = useText().message
  const isRunning = status === 'running'

  return (
    <div className="flex flex-col gap-3">
      {parts.map((part, index) => (
        <ReplyPart key={index} part={part} isRunning={isRunning} isLast={index === parts.length - 1} />
      ))}
      {isRunning && (
        <div className="flex h-7 items-center px-0.5">
          <span className="size-3 animate-pulse rounded-full bg-primary" />
          <span className="sr-only">{t.working}</span>
        </div>
      )}
      {status === 'done' && parts.length === 0 && <p className="text-muted-foreground">{t.empty}</p>}
      {status === 'stopped' && <p className="text-muted-foreground">{t.stopped}</p>}
      {status === 'failed' &&
        (problem ? <ProblemAlert problem={problem} /> : <Alert variant="destructive">{t.failed}</Alert>)}
      {status === 'interrupted' && <Alert variant="warning">{t.interrupted}</Alert>}
    </div>
  )
}

type PartProps = { part: Part; isRunning: boolean; isLast: boolean }

const ReplyPart = memo(function ReplyPart({ part, isRunning, isLast }: PartProps) {
  const t = useText().message

  switch (part.type) {
    case 'text':
      return part.text.trim() && <Markdown text={part.text} isGrowing={isRunning && isLast} />
    case 'thinking':
      return part.text.trim() && <Thinking text={part.text} isGrowing={isRunning && isLast} />
    case 'tool':
      return <ToolCall card={part.card} isReplyRunning={isRunning} />
    case 'notice':
      return <Alert>{t.notices[part.notice]}</Alert>
  }
})
