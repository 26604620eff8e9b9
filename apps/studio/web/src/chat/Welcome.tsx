import { Code, FileText, Table, Workflow } from 'lucide-react'
import { useText } from '@/i18n/language'
import { Logo } from '@/shell/Brand'
import { useMe } from '@/shell/session'
import { sendText } from './actions'

const STARTERS = [
  ['document', FileText],
  ['sheet', Table],
  ['diagram', Workflow],
  ['code', Code],
] as const

export function Welcome({ conversationId }: { conversationId?: string }) {
  const t = useText().chat
  const { models } = useMe()

  return (
    <div className="flex min-h-0 flex-1 overflow-y-auto">
      <div className="m-auto w-full max-w-2xl px-4 py-6 sm:px-6">
        <Logo className="mx-auto size-11 rounded-xl" />
        <h2 className="mt-5 text-center text-2xl font-semibold tracking-tight sm:text-3xl">{t.welcome}</h2>
        <p className="mt-2 text-center text-[0.9375rem] text-balance text-muted-foreground">
          {t.welcomeLead}
        </p>
        <div className="mt-8 grid grid-cols-2 gap-2.5">
          {STARTERS.map(([name, Icon]) => (
            <button
              key={name}
              type="button"
              disabled={models.length === 0}
              onClick={() => sendText(conversationId, t.starters[name].prompt)}
              className="flex flex-col gap-x-3 gap-y-2 rounded-xl border bg-card p-3.5 text-left transition-colors enabled:hover:bg-muted disabled:*:opacity-60 sm:flex-row"
            >
              <Icon className="mt-0.5 text-primary" />
              <span>
                <span className="block font-medium">{t.starters[name].title}</span>
                <span className="mt-0.5 block text-muted-foreground max-sm:hidden">
                  {t.starters[name].prompt}
                </span>
              </span>
            </button>
          ))}
        </div>
      </div>
    </div>
  )
}
