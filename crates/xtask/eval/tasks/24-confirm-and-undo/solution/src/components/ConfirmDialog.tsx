import { useRef, type KeyboardEvent } from 'react'

interface Props {
  question: string
  onCancel: () => void
  onConfirm: () => void
}

export function ConfirmDialog({ question, onCancel, onConfirm }: Props) {
  const cancel = useRef<HTMLButtonElement>(null)
  const confirm = useRef<HTMLButtonElement>(null)

  function handleKey(event: KeyboardEvent) {
    if (event.key === 'Escape') onCancel()
    if (event.key !== 'Tab') return
    event.preventDefault()
    const other = event.target === cancel.current ? confirm : cancel
    other.current?.focus()
  }

  return (
    <div
      role="alertdialog"
      aria-modal="true"
      aria-label={question}
      tabIndex={-1}
      style={{ position: 'fixed', inset: 0, display: 'grid', placeContent: 'center', background: '#fffe' }}
      onKeyDown={handleKey}
    >
      <p>{question}</p>
      <button ref={cancel} type="button" autoFocus onClick={onCancel}>
        Cancel
      </button>
      <button ref={confirm} type="button" onClick={onConfirm}>
        Confirm
      </button>
    </div>
  )
}
