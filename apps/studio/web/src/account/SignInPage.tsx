import { Settings } from 'lucide-react'
import { useState } from 'react'
import { Link } from 'wouter'
import { signIn } from '@/api/account'
import { ErrorAlert } from '@/components/ErrorAlert'
import { BusyButton, Button } from '@/components/ui/button'
import { Field } from '@/components/ui/field'
import { Input } from '@/components/ui/input'
import { useForm } from '@/components/useForm'
import { useText } from '@/i18n/language'
import { EntryPage } from '@/shell/EntryPage'
import { useSite } from '@/shell/session'
import { NewPasswordField } from './NewPasswordField'

export function SignInPage() {
  const { account: t, shell } = useText()
  const site = useSite()
  const [wantsAccount, setWantsAccount] = useState(false)
  const isNew = wantsAccount && site.registrationOpen

  return (
    <EntryPage
      title={isNew ? t.registerTitle : t.signInTitle(site.name)}
      lead={isNew ? t.registerLead(site.name) : t.signInLead}
      footer={
        <Button asChild variant="ghost" size="sm">
          <Link href="/admin">
            <Settings />
            {shell.admin}
          </Link>
        </Button>
      }
    >
      <CredentialsForm key={String(isNew)} isNew={isNew} />
      {site.registrationOpen && (
        <p className="mt-5 text-center text-muted-foreground">
          {isNew ? t.hasAccount : t.noAccount}{' '}
          <Button variant="link" size="inline" onClick={() => setWantsAccount(!isNew)}>
            {isNew ? t.toSignIn : t.toRegister}
          </Button>
        </p>
      )}
    </EntryPage>
  )
}

function CredentialsForm({ isNew }: { isNew: boolean }) {
  const t = useText().account
  const { pinsAllowed } = useSite()
  const form = useForm((field) =>
    signIn(isNew ? 'register' : 'login', { username: field('username').trim(), password: field('password') }),
  )

  return (
    <form onSubmit={form.onSubmit} className="flex flex-col gap-4">
      <Field label={t.username}>
        <Input
          name="username"
          autoComplete="username"
          autoCapitalize="none"
          spellCheck={false}
          required
          autoFocus
        />
      </Field>
      {isNew ? (
        <NewPasswordField label={t.password} />
      ) : (
        <Field label={t.password} hint={pinsAllowed ? t.pinHint : undefined}>
          <Input name="password" type="password" autoComplete="current-password" required />
        </Field>
      )}
      <ErrorAlert error={form.error} />
      <BusyButton type="submit" className="mt-1 h-10" isBusy={form.isPending}>
        {isNew ? t.register : t.signIn}
      </BusyButton>
    </form>
  )
}
