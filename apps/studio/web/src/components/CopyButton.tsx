import { Check, Copy } from 'lucide-react'
import { useEffect, useState } from 'react'
import { toast } from 'sonner'
import { useText } from '@/i18n/language'
import { IconButton } from './ui/button'

export function CopyButton({ label, text }: { label: string; text: string | (() => Promise<string>) }) {
  const t = useText()
  const [isCopied, setIsCopied] = useState(false)

  useEffect(() => {
    if (!isCopied) return
    const timer = setTimeout(() => setIsCopied(false), 1500)
    return () => clearTimeout(timer)
  }, [isCopied])

  const onClick = () =>
    copy(text).then(
      () => setIsCopied(true),
      () => toast.error(t.copyFailed),
    )

  return (
    <IconButton label={isCopied ? t.copied : label} onClick={onClick}>
      {isCopied ? <Check className="text-success" /> : <Copy />}
    </IconButton>
  )
}

async function copy(source: string | (() => Promise<string>)) {
  const text = typeof source === 'string' ? source : await source()
  if (window.isSecureContext) return navigator.clipboard.writeText(text)

  // A studio on plain HTTP in an office has no Clipboard API.
  const fill = (event: ClipboardEvent) => {
    event.preventDefault()
    event.clipboardData?.setData('text/plain', text)
  }
  document.addEventListener('copy', fill)
  const isCopied = document.execCommand('copy')
  document.removeEventListener('copy', fill)
  if (!isCopied) throw new Error('the copy command was refused')
}
