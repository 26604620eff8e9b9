import type { ReactNode } from 'react'
import { useText } from '@/i18n/language'

/** Checks write only English, so in another language their words are folded away. */
export function EnglishDetails({ children }: { children: ReactNode }) {
  const t = useText()
  if (t.locale === 'en') return children
  return (
    <details className="min-w-0 text-xs leading-5">
      <summary className="cursor-pointer content-center text-muted-foreground pointer-coarse:min-h-11">
        {t.englishDetails}
      </summary>
      <div lang="en">{children}</div>
    </details>
  )
}
