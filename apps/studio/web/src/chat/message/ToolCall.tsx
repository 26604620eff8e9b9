import { Check, ChevronRight, CircleAlert, CircleDashed, CircleSlash } from 'lucide-react'
import { Collapsible } from 'radix-ui'
import type { ToolCard } from '@/api/types'
import { Spinner } from '@/components/ui/spinner'
import { useText } from '@/i18n/language'
import { FileChip } from '../workspace/FileChip'

const STATE_ICONS = {
  pending: <CircleDashed className="text-muted-foreground" />,
  running: <Spinner className="text-primary" />,
  ok: <Check className="text-success" />,
  error: <CircleAlert className="text-destructive" />,
  unfinished: <CircleSlash className="text-muted-foreground" />,
}

/** The arguments that best say what a call is about. */
const SUBJECTS = ['path', 'command', 'url', 'name']

export function ToolCall({ card, isReplyRunning }: { card: ToolCard; isReplyRunning: boolean }) {
  const t = useText().message
  const state = stateOf(card, isReplyRunning)
  const titles = new Map(Object.entries(t.tools))
  const fields = fieldsOf(card.arguments)
  const subject = fields.find(([name]) => SUBJECTS.includes(name))?.[1]

  return (
    <div data-tool={card.name} data-state={state}>
      <Collapsible.Root className="overflow-hidden rounded-xl border bg-card">
        <Collapsible.Trigger className="group/tool flex h-10 w-full items-center gap-2.5 rounded-[inherit] px-3 text-left -outline-offset-2 hover:bg-muted aria-expanded:rounded-b-none">
          {STATE_ICONS[state]}
          <span className="max-w-1/2 shrink-0 truncate font-medium">
            {titles.get(card.name) ?? card.name}
          </span>
          <span className="min-w-0 flex-1 truncate font-mono text-xs text-muted-foreground">
            {subject?.slice(0, 120)}
          </span>
          <span className={state === 'ok' ? 'sr-only' : 'shrink-0 text-xs text-muted-foreground'}>
            {t.toolStates[state]}
          </span>
          <ChevronRight className="size-3.5 text-muted-foreground transition-transform group-aria-expanded/tool:rotate-90" />
        </Collapsible.Trigger>
        <Collapsible.Content>
          <Listing
            title={t.arguments}
            text={fields.map(([name, value]) => (name ? `${name}: ${value}` : value)).join('\n') || '{}'}
          />
          {card.outcome && <Listing title={t.result} text={card.outcome.text || t.noOutput} />}
        </Collapsible.Content>
      </Collapsible.Root>
      <div className="mt-2 flex flex-wrap gap-2 empty:hidden">
        {card.outcome?.files.map((file) => (
          <FileChip key={file.path} file={file} />
        ))}
      </div>
    </div>
  )
}

function Listing({ title, text }: { title: string; text: string }) {
  return (
    <div className="border-t px-3 py-2.5">
      <p className="mb-1 text-xs font-medium text-muted-foreground">{title}</p>
      <pre
        tabIndex={0}
        className="max-h-64 overflow-y-auto text-xs leading-5 wrap-anywhere whitespace-pre-wrap"
      >
        {text}
      </pre>
    </div>
  )
}

function stateOf({ outcome, hasStarted }: ToolCard, isReplyRunning: boolean) {
  if (outcome) return outcome.isError ? 'error' : 'ok'
  if (!isReplyRunning) return 'unfinished'
  return hasStarted ? 'running' : 'pending'
}

/** Strings stay unescaped, so a file's lines read as lines. A model may also send something that is no object. */
function fieldsOf(value: unknown) {
  const entries: [string, unknown][] =
    typeof value === 'object' && value ? Object.entries(value) : [['', value ?? '']]
  return entries.map(
    ([name, field]) => [name, typeof field === 'string' ? field : JSON.stringify(field)] as const,
  )
}
