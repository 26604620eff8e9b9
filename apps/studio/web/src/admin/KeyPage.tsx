import { ArrowLeft } from 'lucide-react'
import { Link } from 'wouter'
import { signInAsAdmin } from '@/api/admin'
import { ErrorAlert } from '@/components/ErrorAlert'
import { BusyButton, Button } from '@/components/ui/button'
import { Field } from '@/components/ui/field'
import { Input } from '@/components/ui/input'
import { useForm } from '@/components/useForm'
import { useText } from '@/i18n/language'
import { EntryPage } from '@/shell/EntryPage'

export function KeyPage() {
  const t = useText()
  const form = useForm((field) => signInAsAdmin({ key: field('key').trim() }))

  return (
    <EntryPage
      title={t.shell.admin}
      lead={t.admin.keyLead}
      footer={
        <Button asChild variant="ghost" size="sm">
          <Link href="~/">
            <ArrowLeft />
            {t.shell.backToChat}
          </Link>
        </Button>
      }
    >
      <form onSubmit={form.onSubmit} className="flex flex-col gap-4">
        <Field label={t.admin.key}>
          <Input name="key" type="password" autoComplete="off" required autoFocus />
        </Field>
        <ErrorAlert error={form.error} />
        <BusyButton type="submit" className="mt-1 h-10" isBusy={form.isPending}>
          {t.admin.unlock}
        </BusyButton>
      </form>
    </EntryPage>
  )
}
