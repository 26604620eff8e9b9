import { createPreference } from '@/state/preference'
import { useStore } from '@/state/store'
import { useMediaQuery } from '@/state/useMediaQuery'

export const THEMES = ['system', 'light', 'dark'] as const

/** `public/theme.js` reads this too. */
export const theme = createPreference<(typeof THEMES)[number]>('theme', 'system', THEMES)

export function useIsDark() {
  const chosen = useStore(theme)
  const isSystemDark = useMediaQuery('(prefers-color-scheme: dark)')
  return chosen === 'system' ? isSystemDark : chosen === 'dark'
}
