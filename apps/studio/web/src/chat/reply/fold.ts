import type { Message, Part, ReplyEvent, ToolCard } from '@/api/types'

/** The reply after one more event. Parts that don't change keep their identity, so they don't render again. */
export function foldEvent(reply: Message, event: ReplyEvent): Message {
  return 'reply' in event ? event.reply : { ...reply, parts: foldParts(reply.parts, event) }
}

function foldParts(parts: Part[], event: ReplyEvent): Part[] {
  switch (event.type) {
    case 'token':
      return appendText(parts, 'text', event.text)
    case 'thinking':
      return appendText(parts, 'thinking', event.text)
    case 'retry':
      return parts.slice(0, parts.findLastIndex(({ type }) => type === 'tool' || type === 'notice') + 1)
    case 'tool_call': {
      const card = {
        id: event.id,
        name: event.name,
        arguments: event.arguments,
        hasStarted: false,
        outcome: null,
      }
      return [...parts, { type: 'tool', card }]
    }
    case 'tool_execution_start':
      return changeCard(parts, event.id, { hasStarted: true })
    case 'tool_result':
      return changeCard(parts, event.id, {
        outcome: { text: event.text, isError: event.isError, files: event.files },
      })
    case 'notice':
      return [...parts, { type: 'notice', notice: event.notice }]
    default:
      return parts
  }
}

function appendText(parts: Part[], type: 'text' | 'thinking', text: string): Part[] {
  const last = parts.at(-1)
  return last?.type === type ? parts.with(-1, { type, text: last.text + text }) : [...parts, { type, text }]
}

function changeCard(parts: Part[], id: string, change: Partial<ToolCard>): Part[] {
  // Some models use the same id again in a later round.
  const index = parts.findIndex((part) => part.type === 'tool' && part.card.id === id && !part.card.outcome)
  const part = parts[index]
  return part?.type === 'tool'
    ? parts.with(index, { type: 'tool', card: { ...part.card, ...change } })
    : parts
}
