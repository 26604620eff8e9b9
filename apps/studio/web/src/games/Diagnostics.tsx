import { EnglishDetails } from '@/components/EnglishDetails'
import { Remark } from './Remark'

/** What the rules and the bot have found. */
export function Diagnostics({ lines }: { lines: string[] }) {
  return (
    <EnglishDetails>
      <div className="min-w-0 text-muted-foreground">
        {lines.map((line, index) => (
          <Remark key={index} text={line} />
        ))}
      </div>
    </EnglishDetails>
  )
}
