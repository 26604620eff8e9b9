import { useQuery } from '@tanstack/react-query'
import { ExternalLink, Monitor, MousePointerClick, RotateCw, Smartphone } from 'lucide-react'
import { useEffect, useState } from 'react'
import { builderQuery, previewQuery } from '@/api/projects'
import { Button, IconButton } from '@/components/ui/button'
import { cn } from '@/components/ui/cn'
import { describeError } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { useWorkspace } from '../context'
import { waitingRace } from '../versions'
import { AppFrame } from './AppFrame'
import { ConsoleBar } from './ConsoleBar'
import { NoPreview, OutOfReach } from './notices'
import { RaceStage } from './RaceStage'
import { useBridge } from './useBridge'

const PRESSED = 'aria-pressed:bg-accent aria-pressed:text-foreground'

/** It stays loaded behind the other views, so that the app keeps its state. */
export function PreviewPane({ isShown }: { isShown: boolean }) {
  const text = useText()
  const t = text.builder
  const { project, aim, show } = useWorkspace()
  const appsUrl = useQuery(builderQuery).data?.appsUrl
  const { data: preview, error, refetch } = useQuery(previewQuery(project))
  const [isPhone, setIsPhone] = useState(false)
  const [reloads, setReloads] = useState(0)
  const { frameRef, lines, setLines, isPicking, setIsPicking } = useBridge(preview?.url, (target) => {
    aim(target)
    show('chat')
    document.querySelector<HTMLElement>('[data-focus-fallback]')?.focus()
  })
  // What an older version logged would only mislead a fix.
  useEffect(() => setLines([]), [project.head, setLines])

  const race = waitingRace(project)
  const failure = error && describeError(error, text)
  const reload = () => refetch().then(() => setReloads(reloads + 1))

  return (
    <div className={cn('flex min-h-0 flex-1 flex-col', !isShown && 'hidden')}>
      <div className="flex min-h-11 shrink-0 items-center justify-end gap-0.5 px-1.5 max-lg:border-b lg:absolute lg:top-0 lg:right-0">
        <Button
          variant="ghost"
          size="sm"
          aria-pressed={isPicking}
          disabled={!preview || !!race}
          className="aria-pressed:bg-primary/10 aria-pressed:text-primary"
          onClick={() => setIsPicking(!isPicking)}
        >
          <MousePointerClick />
          <span className="lg:max-xl:sr-only">{t.preview.pick}</span>
        </Button>
        <IconButton
          label={t.preview.desktop}
          aria-pressed={!isPhone}
          className={PRESSED}
          onClick={() => setIsPhone(false)}
        >
          <Monitor />
        </IconButton>
        <IconButton
          label={t.preview.phone}
          aria-pressed={isPhone}
          className={PRESSED}
          onClick={() => setIsPhone(true)}
        >
          <Smartphone />
        </IconButton>
        <IconButton label={t.preview.reload} onClick={reload}>
          <RotateCw />
        </IconButton>
        <IconButton asChild label={t.preview.open}>
          <a href={preview?.url} target="_blank" rel="noopener noreferrer" hidden={!preview}>
            <ExternalLink />
          </a>
        </IconButton>
      </div>
      <OutOfReach />
      {race?.body.type === 'race' && appsUrl ? (
        <RaceStage card={race} body={race.body} appsUrl={appsUrl} isPhone={isPhone} />
      ) : preview && !error ? (
        <AppFrame
          key={`${preview.run} ${reloads}`}
          ref={frameRef}
          url={preview.url}
          title={t.views.preview}
          isPhone={isPhone}
        />
      ) : (
        <NoPreview error={error} onRetry={reload} />
      )}
      <ConsoleBar
        lines={failure ? [{ level: 'error', text: failure.cause || failure.summary }] : lines}
        onClear={() => setLines([])}
      />
    </div>
  )
}
