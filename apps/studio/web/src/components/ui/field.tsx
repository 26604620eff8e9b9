import { Slot } from 'radix-ui'
import { useId, type ReactElement } from 'react'

type Props = { label: string; hint?: string; children: ReactElement }

/** Ties a label and a hint to the one control inside it. */
export function Field({ label, hint, children }: Props) {
  const id = useId()

  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <Slot.Root id={id} aria-describedby={hint && `${id}-hint`}>
        {children}
      </Slot.Root>
      {hint && (
        <p id={`${id}-hint`} className="text-xs text-muted-foreground">
          {hint}
        </p>
      )}
    </div>
  )
}
