import { Field } from '@/components/ui/field'
import { Input } from '@/components/ui/input'
import { useText } from '@/i18n/language'
import { useSite } from '@/shell/session'

export function NewPasswordField({ label }: { label: string }) {
  const t = useText()
  const { pinsAllowed } = useSite()

  return (
    <Field label={label} hint={pinsAllowed ? t.account.passwordOrPinRule : t.account.passwordRule}>
      <Input name="password" type="password" autoComplete="new-password" required />
    </Field>
  )
}
