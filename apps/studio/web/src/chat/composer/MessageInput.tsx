import { useEffect, useLayoutEffect, useRef, type ClipboardEvent, type KeyboardEvent } from 'react'
import { useText } from '@/i18n/language'
import { isSendKey } from '@/state/sendKey'

type Props = {
  text: string
  label?: string
  placeholder?: string
  isLocked: boolean
  onChange: (text: string) => void
  onEnter: () => void
  onFiles?: (files: File[]) => void
}

export function MessageInput({ text, label, placeholder, isLocked, onChange, onEnter, onFiles }: Props) {
  const t = useText().chat
  const ref = useRef<HTMLTextAreaElement>(null)

  useLayoutEffect(() => {
    if (!ref.current || CSS.supports('field-sizing', 'content')) return
    ref.current.style.height = 'auto'
    if (text) ref.current.style.height = `${ref.current.scrollHeight}px`
  }, [text])

  useEffect(() => {
    // On a touch screen, focus would cover the conversation with the keyboard.
    if (!isLocked && !matchMedia('(pointer: coarse)').matches) ref.current?.focus()
  }, [isLocked])

  function onKeyDown(event: KeyboardEvent) {
    if (!isSendKey(event)) return
    event.preventDefault()
    onEnter()
  }

  function onPaste(event: ClipboardEvent) {
    const { files, types } = event.clipboardData
    // Office programs copy a picture of the text along with the text.
    if (!onFiles || files.length === 0 || (types.includes('text/html') && types.includes('text/plain')))
      return
    event.preventDefault()
    onFiles([...files])
  }

  return (
    <textarea
      ref={ref}
      rows={1}
      aria-label={label ?? t.composer}
      placeholder={placeholder ?? t.placeholder}
      data-focus-fallback
      value={text}
      readOnly={isLocked}
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={onKeyDown}
      onPaste={onPaste}
      className="block field-sizing-content max-h-[35dvh] w-full resize-none px-4 pt-3.5 pb-2 text-base leading-6 outline-none placeholder:text-muted-foreground mouse:text-[0.9375rem]"
    />
  )
}
