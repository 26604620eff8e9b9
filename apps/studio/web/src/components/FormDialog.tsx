import type { ReactNode } from 'react'
import { useText } from '@/i18n/language'
import { ErrorAlert } from './ErrorAlert'
import { BusyButton, Button } from './ui/button'
import { Dialog, type DialogProps } from './ui/dialog'
import { useForm, type Fields } from './useForm'

type Props = Omit<DialogProps, 'children'> & {
  submitLabel?: string
  action: (field: Fields) => Promise<unknown>
  renderError?: (error: unknown) => ReactNode
  children?: ReactNode
}

/** Closes when its action succeeds, and shows the error when it doesn't. */
export function FormDialog({ submitLabel, action, renderError, children, ...dialog }: Props) {
  const t = useText()
  const form = useForm(action, dialog.onClose)

  return (
    <Dialog {...dialog}>
      <form onSubmit={form.onSubmit} className="mt-5 flex flex-col gap-4">
        {children}
        {renderError?.(form.error) || <ErrorAlert error={form.error} />}
        <div className="mt-1 flex justify-end gap-2">
          <Button variant="outline" onClick={dialog.onClose}>
            {t.cancel}
          </Button>
          <BusyButton
            type="submit"
            variant={dialog.role === 'alertdialog' ? 'destructive' : 'default'}
            isBusy={form.isPending}
          >
            {submitLabel ?? t.save}
          </BusyButton>
        </div>
      </form>
    </Dialog>
  )
}

/** Asks before something that can't be undone. */
export function ConfirmDialog(props: Omit<Props, 'role' | 'children'>) {
  return <FormDialog role="alertdialog" {...props} />
}
