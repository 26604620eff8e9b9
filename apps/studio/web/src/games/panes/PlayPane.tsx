import { useQuery } from '@tanstack/react-query'
import { ExternalLink, Gamepad2, Maximize, Minimize, RotateCw, Smartphone } from 'lucide-react'
import { useRef, useState } from 'react'
import { previewQuery } from '@/api/projects'
import type { GameDesign } from '@/api/types'
import { AppFrame } from '@/builder/workspace/preview/AppFrame'
import { NoPreview, OutOfReach } from '@/builder/workspace/preview/notices'
import { IconButton } from '@/components/ui/button'
import { cn } from '@/components/ui/cn'
import { Empty } from '@/components/ui/empty'
import { useText } from '@/i18n/language'
import { useMediaQuery } from '@/state/useMediaQuery'
import { useGame } from '../context'
import { ResumeNotice } from '../ResumeNotice'
import { useFullScreen } from './useFullScreen'

const UPRIGHT_PHONE = '(orientation: portrait) and (max-width: 40rem)'
const SIDEWAYS_PHONE = '(orientation: landscape) and (max-height: 30rem)'

type Props = { design: GameDesign; isShown: boolean }

export function NothingToPlay() {
  const t = useText().games.play
  const { isBusy } = useGame().project
  return (
    <div className="m-auto flex flex-col items-center pb-12 *:first:pb-4">
      <Empty icon={Gamepad2} title={t.notYet} hint={isBusy ? t.soon : t.unfinished} />
      <ResumeNotice />
    </div>
  )
}

/** The game starts when it is first shown. It stays loaded behind other panes, so that play is not lost. */
export function PlayPane({ design, isShown }: Props) {
  const [hasStarted, setHasStarted] = useState(isShown)
  if (isShown && !hasStarted) setHasStarted(true)
  return hasStarted && <LiveGame design={design} isShown={isShown} />
}

function LiveGame({ design: { width, height }, isShown }: Props) {
  const { games, builder } = useText()
  const t = games.play
  const { project } = useGame()
  const { data, error, refetch, isPlaceholderData } = useQuery(previewQuery(project))
  const [restarts, setRestarts] = useState(0)
  const pane = useRef<HTMLDivElement>(null)
  const { isFull, toggle } = useFullScreen(pane, width > height ? 'landscape' : 'portrait')
  const isUpright = useMediaQuery(UPRIGHT_PHONE)
  const isSideways = useMediaQuery(SIDEWAYS_PHONE)
  const shouldTurn = (isUpright && width > height) || (isSideways && height > width)
  // Until the server has answered for this version, the address still serves the last one.
  const preview = isPlaceholderData || error ? undefined : data
  const restart = () => refetch().then(() => setRestarts(restarts + 1))

  return (
    <div
      ref={pane}
      className={cn(
        'flex min-h-0 flex-1 bg-background',
        // A phone on its side has no height to spare, so the buttons stand beside the game.
        isSideways ? 'flex-row-reverse' : 'flex-col',
        isFull && 'fixed inset-0 z-40',
        !isShown && 'hidden',
      )}
    >
      <div
        className={cn(
          'flex shrink-0 items-center gap-0.5',
          isSideways ? 'flex-col p-1' : 'h-11 justify-end px-1.5 max-lg:border-b',
          !isFull && !isSideways && 'lg:absolute lg:top-0 lg:right-0',
        )}
      >
        <IconButton actsOnce label={t.restart} onClick={restart}>
          <RotateCw />
        </IconButton>
        {preview && (
          <IconButton asChild label={builder.preview.open}>
            <a href={preview.url} target="_blank" rel="noopener noreferrer">
              <ExternalLink />
            </a>
          </IconButton>
        )}
        <IconButton actsOnce label={isFull ? t.leaveFullScreen : t.fullScreen} onClick={toggle}>
          {isFull ? <Minimize /> : <Maximize />}
        </IconButton>
      </div>
      <div className="flex min-h-0 min-w-0 flex-1 flex-col">
        {!isFull && <ResumeNotice className="border-b" />}
        <OutOfReach />
        {shouldTurn && (
          <p role="status" className="flex items-center justify-center gap-2 bg-primary/10 px-3 py-2">
            <Smartphone className={cn('text-primary', isUpright && 'rotate-90')} />
            {t.turn}
          </p>
        )}
        {preview ? (
          <AppFrame
            key={`${preview.run} ${project.head} ${restarts}`}
            url={preview.url}
            title={t.frame}
            isPhone={false}
          />
        ) : (
          <NoPreview error={error} onRetry={restart} />
        )}
      </div>
    </div>
  )
}
