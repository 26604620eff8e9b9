import { toast } from 'sonner'
import { changePassword } from '@/api/account'
import { hasCode } from '@/api/ApiError'
import { FormDialog } from '@/components/FormDialog'
import { Alert } from '@/components/ui/alert'
import { Field } from '@/components/ui/field'
import { Input } from '@/components/ui/input'
import type { Fields } from '@/components/useForm'
import { useText } from '@/i18n/language'
import { NewPasswordField } from './NewPasswordField'

export function PasswordDialog({ onClose }: { onClose: () => void }) {
  const t = useText().account

  async function change(field: Fields) {
    await changePassword({ current: field('current'), password: field('password') })
    toast.success(t.passwordChanged)
  }

  return (
    <FormDialog
      title={t.changePassword}
      description={t.changePasswordHint}
      action={change}
      renderError={(error) =>
        hasCode(error, 'wrong_password') && <Alert variant="destructive">{t.wrongCurrentPassword}</Alert>
      }
      onClose={onClose}
    >
      <Field label={t.currentPassword}>
        <Input name="current" type="password" autoComplete="current-password" required />
      </Field>
      <NewPasswordField label={t.newPassword} />
    </FormDialog>
  )
}
