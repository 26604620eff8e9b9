import type { ReactNode } from 'react'
import { toast } from 'sonner'
import { changeSettings } from '@/api/admin'
import type { SettingsChange } from '@/api/types'
import { ErrorAlert } from '@/components/ErrorAlert'
import { BusyButton } from '@/components/ui/button'
import { Card } from '@/components/ui/card'
import { useForm, type Fields } from '@/components/useForm'
import { useText } from '@/i18n/language'

export function SettingsForm({
  read,
  children,
}: {
  read: (field: Fields) => SettingsChange
  children: ReactNode
}) {
  const t = useText()
  const form = useForm(
    (field) => changeSettings(read(field)),
    () => toast.success(t.saved),
  )

  return (
    <Card>
      <form onSubmit={form.onSubmit} className="flex flex-col gap-4">
        {children}
        <ErrorAlert error={form.error} />
        <BusyButton type="submit" className="self-end" isBusy={form.isPending}>
          {t.save}
        </BusyButton>
      </form>
    </Card>
  )
}
