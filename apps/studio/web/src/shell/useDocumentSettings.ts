import { useEffect, useLayoutEffect } from 'react'
import type { Site } from '@/api/types'
import { useText } from '@/i18n/language'
import { DEFAULT_ICON } from './Brand'
import { useIsDark } from './theme'

/** Keeps what is outside React's root in step: the theme, the language, the title and the favicon. */
export function useDocumentSettings(site: Site | undefined) {
  const isDark = useIsDark()
  const { locale } = useText()

  useLayoutEffect(() => {
    document.documentElement.classList.toggle('dark', isDark)
    document.documentElement.lang = locale
  }, [isDark, locale])

  useEffect(() => {
    if (!site) return
    document.title = site.name
    document.querySelector('link[rel=icon]')?.setAttribute('href', site.faviconUrl ?? DEFAULT_ICON)
  }, [site])
}
