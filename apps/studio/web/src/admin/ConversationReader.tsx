import { useQuery } from '@tanstack/react-query'
import { ArrowLeft, MessagesSquare } from 'lucide-react'
import { Link } from 'wouter'
import { anyConversationQuery } from '@/api/admin'
import { MessageView } from '@/chat/message/MessageView'
import { Loaded } from '@/components/Loaded'
import { Button } from '@/components/ui/button'
import { Card } from '@/components/ui/card'
import { Empty } from '@/components/ui/empty'
import { formatTime } from '@/i18n/format'
import { useText } from '@/i18n/language'
import { Section } from './Section'

const focus = (element: HTMLElement | null) => element?.focus()

export function ConversationReader({ id }: { id: string }) {
  const t = useText()
  const query = useQuery(anyConversationQuery(id))

  return (
    <>
      <Button asChild variant="ghost" size="sm" className="mb-3 -ml-2.5">
        <Link ref={focus} href="/conversations">
          <ArrowLeft />
          {t.admin.conversations.back}
        </Link>
      </Button>
      <Loaded query={query}>
        {({ title, username, updatedAt, messages }) => (
          <Section title={title || t.chat.untitled} lead={`${username} · ${formatTime(updatedAt, t.locale)}`}>
            <Card className="flex flex-col gap-3 bg-background">
              {messages.length === 0 && (
                <Empty icon={MessagesSquare} title={t.admin.conversations.noMessages} />
              )}
              {messages.map((message, index) => (
                <MessageView
                  key={message.id}
                  message={message}
                  position={index + 1}
                  isLast={index === messages.length - 1}
                />
              ))}
            </Card>
          </Section>
        )}
      </Loaded>
    </>
  )
}
