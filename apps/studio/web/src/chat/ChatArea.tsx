import { Shell } from '@/shell/Shell'
import { ChatPage } from './ChatPage'
import { ChatNavigation } from './sidebar/ChatNavigation'

export function ChatArea({ id }: { id?: string }) {
  return (
    <Shell navigation={<ChatNavigation currentId={id} />}>
      <ChatPage key={id} id={id} />
    </Shell>
  )
}
