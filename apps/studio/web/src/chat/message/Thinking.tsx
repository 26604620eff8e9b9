import { Brain, ChevronRight } from 'lucide-react'
import { Collapsible } from 'radix-ui'
import { useText } from '@/i18n/language'

export function Thinking({ text, isGrowing }: { text: string; isGrowing: boolean }) {
  const t = useText().message

  return (
    <Collapsible.Root className="text-muted-foreground">
      <Collapsible.Trigger className="group/thinking flex h-7 items-center gap-2 rounded-md hover:text-foreground">
        <Brain className={isGrowing ? 'animate-pulse text-primary' : undefined} />
        {isGrowing ? t.thinking : t.thought}
        <ChevronRight className="size-3.5 transition-transform group-aria-expanded/thinking:rotate-90" />
      </Collapsible.Trigger>
      <Collapsible.Content className="mt-1 ml-2 border-l pl-4 leading-6 wrap-anywhere whitespace-pre-wrap">
        {text.trim()}
      </Collapsible.Content>
    </Collapsible.Root>
  )
}
