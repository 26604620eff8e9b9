import { useQuery } from '@tanstack/react-query'
import { ExternalLink, Gamepad2, RotateCw } from 'lucide-react'
import { useState } from 'react'
import { previewQuery } from '@/api/projects'
import type { GameDesign } from '@/api/types'
import { AppFrame } from '@/builder/workspace/preview/AppFrame'
import { NoPreview, OutOfReach } from '@/builder/workspace/preview/notices'
import { IconButton } from '@/components/ui/button'
import { Empty } from '@/components/ui/empty'
import { useText } from '@/i18n/language'
import { useGame } from '../context'
import { ResumeButton } from '../ResumeButton'

export function PlayPane({ design }: { design: GameDesign }) {
  const t = useText().games.play
  const { isBusy } = useGame().project
  if (design.isPlayable) return <LiveGame />
  return (
    <div className="m-auto flex flex-col items-center pb-12 *:first:pb-4">
      <Empty icon={Gamepad2} title={t.notYet} hint={isBusy ? t.soon : t.unfinished} />
      {!isBusy && <ResumeButton />}
    </div>
  )
}

/** Unlike an app's preview it is unloaded behind the other views, where its clock and sounds would go on. */
function LiveGame() {
  const { games, builder } = useText()
  const { project } = useGame()
  const { data, error, refetch, isPlaceholderData } = useQuery(previewQuery(project))
  const [restarts, setRestarts] = useState(0)
  // Until the server has answered for this version, the address still serves the last one.
  const preview = isPlaceholderData || error ? undefined : data
  const restart = () => refetch().then(() => setRestarts(restarts + 1))

  return (
    <>
      <div className="flex h-11 shrink-0 items-center justify-end gap-0.5 px-1.5 max-lg:border-b lg:absolute lg:top-0 lg:right-0">
        <IconButton label={games.play.restart} onClick={restart}>
          <RotateCw />
        </IconButton>
        {preview && (
          <IconButton asChild label={builder.preview.open}>
            <a href={preview.url} target="_blank" rel="noopener noreferrer">
              <ExternalLink />
            </a>
          </IconButton>
        )}
      </div>
      <OutOfReach />
      {preview ? (
        <AppFrame
          key={`${preview.run} ${project.head} ${restarts}`}
          url={preview.url}
          title={games.play.frame}
          isPhone={false}
        />
      ) : (
        <NoPreview error={error} onRetry={restart} />
      )}
    </>
  )
}
