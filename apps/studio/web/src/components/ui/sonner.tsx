import type { CSSProperties } from 'react'
import { Toaster as Sonner } from 'sonner'
import { useText } from '@/i18n/language'
import { useIsDark } from '@/shell/theme'

const STYLE = {
  '--normal-bg': 'var(--popover)',
  '--normal-text': 'var(--foreground)',
  '--normal-border': 'var(--border)',
  fontFamily: 'inherit',
} as CSSProperties

export function Toaster() {
  const t = useText()
  const theme = useIsDark() ? 'dark' : 'light'
  return <Sonner theme={theme} position="top-center" containerAriaLabel={t.notifications} style={STYLE} />
}
