import { Ellipsis, FileDown, Pencil, Trash2 } from 'lucide-react'
import { memo, useState } from 'react'
import { Link } from 'wouter'
import { exportUrl, renameConversation } from '@/api/conversations'
import type { ConversationSummary } from '@/api/types'
import { ConfirmDialog, FormDialog } from '@/components/FormDialog'
import { IconButton } from '@/components/ui/button'
import { cn } from '@/components/ui/cn'
import {
  DropdownMenu,
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuTrigger,
} from '@/components/ui/dropdown-menu'
import { Field } from '@/components/ui/field'
import { Input } from '@/components/ui/input'
import { useText } from '@/i18n/language'
import { discard } from '../actions'

type Props = { conversation: ConversationSummary; heading?: string; isCurrent: boolean }

export const ConversationRow = memo(function ConversationRow({ conversation, heading, isCurrent }: Props) {
  const t = useText()
  const [dialog, setDialog] = useState<'rename' | 'delete'>()
  const { id } = conversation
  const title = conversation.title || t.chat.untitled
  const close = () => setDialog(undefined)

  return (
    <li>
      {heading && <p className="px-2.5 pt-4 pb-1.5 text-xs font-medium text-muted-foreground">{heading}</p>}
      <div
        className={cn(
          'group/row mb-px flex items-center rounded-lg hover:bg-accent',
          isCurrent && 'bg-accent font-medium',
        )}
      >
        <Link
          href={`/c/${id}`}
          aria-current={isCurrent ? 'page' : undefined}
          className="min-w-0 flex-1 truncate rounded-lg py-2.5 pl-2.5 -outline-offset-2 pointer-coarse:py-3 mouse:py-2"
        >
          {title}
        </Link>
        <DropdownMenu>
          <DropdownMenuTrigger asChild>
            <IconButton
              label={t.chat.actionsFor(title)}
              className="-outline-offset-2 group-focus-within/row:opacity-100! group-hover/row:opacity-100! aria-expanded:opacity-100! mouse:opacity-0"
            >
              <Ellipsis />
            </IconButton>
          </DropdownMenuTrigger>
          <DropdownMenuContent align="start">
            <DropdownMenuItem onSelect={() => setDialog('rename')}>
              <Pencil />
              {t.chat.rename}
            </DropdownMenuItem>
            <DropdownMenuItem asChild>
              <a href={exportUrl(id, t.locale)} download>
                <FileDown />
                {t.chat.export}
              </a>
            </DropdownMenuItem>
            <DropdownMenuItem className="text-destructive" onSelect={() => setDialog('delete')}>
              <Trash2 />
              {t.delete}
            </DropdownMenuItem>
          </DropdownMenuContent>
        </DropdownMenu>
      </div>
      {dialog === 'rename' && (
        <FormDialog
          title={t.chat.renameTitle}
          action={(field) => renameConversation(id, { title: field('title').trim() })}
          onClose={close}
        >
          <Field label={t.chat.title}>
            <Input name="title" defaultValue={conversation.title} autoComplete="off" required />
          </Field>
        </FormDialog>
      )}
      {dialog === 'delete' && (
        <ConfirmDialog
          title={t.chat.deleteTitle}
          description={t.chat.deleteHint(title)}
          submitLabel={t.delete}
          action={() => discard(id)}
          onClose={close}
        />
      )}
    </li>
  )
})
