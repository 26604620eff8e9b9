import { Dialog as Primitive } from 'radix-ui'
import type { ReactNode } from 'react'
import { useReturnFocus } from './useReturnFocus'

export type DialogProps = {
  title: string
  description?: string
  role?: 'dialog' | 'alertdialog'
  onClose: () => void
  children: ReactNode
}

/** Open for as long as it is mounted. */
export function Dialog({ title, description, role = 'dialog', onClose, children }: DialogProps) {
  const returnFocus = useReturnFocus()

  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-50 grid animate-appear place-items-center overflow-y-auto bg-black/50 p-4">
          <Primitive.Content
            role={role}
            onCloseAutoFocus={returnFocus}
            className="w-full max-w-md min-w-0 rounded-2xl border bg-popover p-5 shadow-xl outline-none sm:p-6"
            {...(!description && { 'aria-describedby': undefined })}
          >
            <Primitive.Title className="text-base font-semibold wrap-anywhere">{title}</Primitive.Title>
            {description && (
              <Primitive.Description className="mt-1.5 wrap-anywhere text-muted-foreground">
                {description}
              </Primitive.Description>
            )}
            {children}
          </Primitive.Content>
        </Primitive.Overlay>
      </Primitive.Portal>
    </Primitive.Root>
  )
}
