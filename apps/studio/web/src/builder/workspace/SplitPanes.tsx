import { MessagesSquare, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { cn } from '@/components/ui/cn'
import { useText } from '@/i18n/language'

type Tab<Name> = { name: Name; label: string; Icon: LucideIcon }

type Props<View> = {
  views: Tab<View>[]
  view: View
  /** Counts only on a narrow screen, where the two halves take turns. */
  isOnChat: boolean
  onShow: (view: View | 'chat') => void
  chat: ReactNode
  children: ReactNode
}

/** A chat, and beside it one of several views. */
export function SplitPanes<View extends string>({
  views,
  view,
  isOnChat,
  onShow,
  chat,
  children,
}: Props<View>) {
  const t = useText().builder
  const tabs = (shown: Tab<View | 'chat'>[], current: string) =>
    shown.map(({ name, label, Icon }) => (
      <Button
        key={name}
        variant="ghost"
        size="sm"
        aria-pressed={name === current}
        className="aria-pressed:bg-accent aria-pressed:text-foreground"
        onClick={() => onShow(name)}
      >
        <Icon className="max-sm:hidden" />
        {label}
      </Button>
    ))

  return (
    <>
      <nav
        aria-label={t.viewsLabel}
        className="flex shrink-0 overflow-x-auto px-2 pb-2 *:-outline-offset-2 max-sm:*:flex-auto max-sm:*:px-1 max-sm:*:text-[0.8125rem] sm:gap-1 lg:hidden"
      >
        {tabs(
          [{ name: 'chat', label: t.views.chat, Icon: MessagesSquare }, ...views],
          isOnChat ? 'chat' : view,
        )}
      </nav>
      <main className="flex min-h-0 flex-1">
        <section
          aria-label={t.views.chat}
          className={cn(
            'flex min-w-0 flex-col max-lg:flex-1 lg:w-[min(34vw,30rem)] lg:shrink-0',
            !isOnChat && 'max-lg:hidden',
          )}
        >
          {chat}
        </section>
        <section
          aria-label={views.find(({ name }) => name === view)?.label}
          className={cn(
            'relative flex min-w-0 flex-1 flex-col overflow-hidden border-t bg-background lg:mr-3 lg:mb-3 lg:rounded-xl lg:border lg:shadow-xs',
            isOnChat && 'max-lg:hidden',
          )}
        >
          <nav
            aria-label={t.viewsLabel}
            className="flex min-h-11 shrink-0 items-center gap-1 border-b px-1.5 max-lg:hidden"
          >
            {tabs(views, view)}
          </nav>
          {children}
        </section>
      </main>
    </>
  )
}
