import { useText } from '@/i18n/language'
import { Remark } from './Remark'

/** The rules and the bot write only English, so in another language their lines are folded away. */
export function Diagnostics({ lines }: { lines: string[] }) {
  const { games: t, locale } = useText()
  const remarks = (
    <div lang="en" className="min-w-0 text-muted-foreground">
      {lines.map((line, index) => (
        <Remark key={index} text={line} />
      ))}
    </div>
  )
  if (locale === 'en') return remarks
  return (
    <details className="min-w-0">
      <summary className="cursor-pointer content-center text-muted-foreground pointer-coarse:min-h-11">
        {t.diagnostics}
      </summary>
      {remarks}
    </details>
  )
}
