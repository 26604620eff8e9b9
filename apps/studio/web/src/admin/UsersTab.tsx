import { useInfiniteQuery } from '@tanstack/react-query'
import { KeyRound, Plus, Users } from 'lucide-react'
import { useState } from 'react'
import { toast } from 'sonner'
import { NewPasswordField } from '@/account/NewPasswordField'
import { addUser, resetPassword, usersQuery } from '@/api/admin'
import type { User } from '@/api/types'
import { FormDialog } from '@/components/FormDialog'
import { PagedList } from '@/components/PagedList'
import { SearchBox } from '@/components/SearchBox'
import { Avatar } from '@/components/ui/avatar'
import { Button } from '@/components/ui/button'
import { Card, CardList, CardRow } from '@/components/ui/card'
import { Empty } from '@/components/ui/empty'
import { Field } from '@/components/ui/field'
import { Input } from '@/components/ui/input'
import type { Fields } from '@/components/useForm'
import { formatCompact, formatDate } from '@/i18n/format'
import { useText } from '@/i18n/language'
import { Section } from './Section'

export function UsersTab() {
  const { admin, account } = useText()
  const t = admin.users
  const [search, setSearch] = useState('')
  const [isAdding, setIsAdding] = useState(false)
  const query = useInfiniteQuery(usersQuery(search))

  async function add(field: Fields) {
    await addUser({ username: field('username').trim(), password: field('password') })
    toast.success(t.added)
  }

  return (
    <Section
      title={admin.tabs.users}
      lead={t.lead}
      action={
        <Button onClick={() => setIsAdding(true)}>
          <Plus />
          {t.add}
        </Button>
      }
    >
      <SearchBox label={t.search} onSearch={setSearch} />
      <PagedList
        query={query}
        search={search}
        empty={
          <Card>
            <Empty icon={Users} title={t.none} />
          </Card>
        }
      >
        {(users) => (
          <CardList>
            {users.map((user) => (
              <UserRow key={user.id} user={user} />
            ))}
          </CardList>
        )}
      </PagedList>
      {isAdding && (
        <FormDialog title={t.add} action={add} onClose={() => setIsAdding(false)}>
          <Field label={account.username}>
            <Input name="username" autoComplete="off" autoCapitalize="none" spellCheck={false} required />
          </Field>
          <NewPasswordField label={account.password} />
        </FormDialog>
      )}
    </Section>
  )
}

function UserRow({ user }: { user: User }) {
  const { admin, account, locale } = useText()
  const t = admin.users
  const [isResetting, setIsResetting] = useState(false)

  async function reset(field: Fields) {
    await resetPassword(user.id, { password: field('password') })
    toast.success(account.passwordChanged)
  }

  return (
    <CardRow className="gap-x-3 py-3">
      <Avatar name={user.username} />
      <div className="min-w-0 flex-1">
        <h3 className="font-medium wrap-anywhere">{user.username}</h3>
        <p className="flex flex-wrap gap-x-4 text-[0.8125rem] text-muted-foreground">
          <span>{t.joined(formatDate(user.createdAt, locale))}</span>
          <span>{t.usage(user.conversations, formatCompact(user.tokens, locale))}</span>
        </p>
      </div>
      <Button
        variant="outline"
        size="sm"
        aria-label={t.resetFor(user.username)}
        onClick={() => setIsResetting(true)}
      >
        <KeyRound />
        <span className="max-sm:hidden">{t.reset}</span>
      </Button>
      {isResetting && (
        <FormDialog
          title={t.reset}
          description={t.resetHint(user.username)}
          action={reset}
          onClose={() => setIsResetting(false)}
        >
          <NewPasswordField label={account.newPassword} />
        </FormDialog>
      )}
    </CardRow>
  )
}
