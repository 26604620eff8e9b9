import { Slot } from 'radix-ui'
import { useRef, type ReactElement } from 'react'

type Props = {
  label: string
  accept?: string
  multiple?: boolean
  onPick: (files: [File, ...File[]]) => void
  /** The button that opens it. */
  children: ReactElement
}

export function FilePicker({ label, accept, multiple, onPick, children }: Props) {
  const input = useRef<HTMLInputElement>(null)

  return (
    <>
      <Slot.Root onClick={() => input.current?.click()}>{children}</Slot.Root>
      <input
        ref={input}
        type="file"
        hidden
        aria-label={label}
        accept={accept}
        multiple={multiple}
        onChange={({ target }) => {
          const [first, ...rest] = target.files ?? []
          if (first) onPick([first, ...rest])
          // Otherwise picking the same file again is no change.
          target.value = ''
        }}
      />
    </>
  )
}
