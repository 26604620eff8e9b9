import { BookOpen } from 'lucide-react'
import type { GameDesign } from '@/api/types'
import { CopyButton } from '@/components/CopyButton'
import { Empty } from '@/components/ui/empty'
import { useText } from '@/i18n/language'
import { Markdown } from '@/markdown/Markdown'
import { useGame } from '../context'

export function DesignPane({ design: { document } }: { design: GameDesign }) {
  const t = useText().games.design
  // The first version holds only the brief.
  if (useGame().project.head === 1) return <Empty icon={BookOpen} title={t.empty} hint={t.emptyHint} />
  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto">
      <article className="mx-auto max-w-3xl p-4 sm:p-8">
        <div className="float-right">
          <CopyButton label={t.copy} text={document} />
        </div>
        <Markdown text={document} isGrowing={false} />
      </article>
    </div>
  )
}
