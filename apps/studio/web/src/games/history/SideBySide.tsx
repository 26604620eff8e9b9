import { useQuery } from '@tanstack/react-query'
import { Columns2, ExternalLink, X } from 'lucide-react'
import { useState } from 'react'
import { siteQuery } from '@/api/games'
import { AppFrame } from '@/builder/workspace/preview/AppFrame'
import { OutOfReach } from '@/builder/workspace/preview/notices'
import { Loaded } from '@/components/Loaded'
import { Button, IconButton } from '@/components/ui/button'
import { useText } from '@/i18n/language'
import { useGame } from '../context'
import type { Side, Sides } from './Figures'

/** A small frame needs more height than its game, for the text and the bar beneath it. */
const WIDEST = 4 / 3

export function SideBySide({ sides }: { sides: Sides }) {
  const t = useText().games.history
  const { head } = useGame().project
  // The builds go with the next change, and should not be made again unasked.
  const [playedAt, setPlayedAt] = useState<number>()
  const isPlaying = playedAt === head
  const unplayable = sides.find(({ design }) => !design.isPlayable)
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Button
          variant={isPlaying ? 'outline' : 'default'}
          disabled={!!unplayable}
          onClick={() => setPlayedAt(isPlaying ? undefined : head)}
        >
          {isPlaying ? <X /> : <Columns2 />}
          {isPlaying ? t.closeBoth : t.playBoth}
        </Button>
        {unplayable && <p className="text-muted-foreground">{t.unplayable(unplayable.version)}</p>}
      </div>
      {isPlaying && (
        <>
          <OutOfReach />
          <div className="grid gap-3 md:grid-cols-2">
            {sides.map((side, index) => (
              <BuiltGame key={side.version} letter={'AB'.charAt(index)} side={side} />
            ))}
          </div>
        </>
      )}
    </>
  )
}

function BuiltGame({ letter, side: { version, design } }: { letter: string; side: Side }) {
  const { games, builder } = useText()
  const site = useQuery(siteQuery(useGame().project, version))
  return (
    <div className="min-w-0 overflow-hidden rounded-xl border bg-card">
      <div className="flex min-h-9 items-center justify-between border-b pr-0.5 pl-3">
        <span className="font-medium">
          {letter} · {builder.version(version)}
        </span>
        {site.isPending && <span className="pr-2.5 text-xs text-muted-foreground">{builder.working}</span>}
        {site.data && (
          <IconButton asChild label={games.history.open(version)}>
            <a href={site.data.url} target="_blank" rel="noopener noreferrer">
              <ExternalLink />
            </a>
          </IconButton>
        )}
      </div>
      <div
        className="flex max-h-[70dvh] w-full flex-col overflow-y-auto"
        style={{ aspectRatio: Math.min(design.width / design.height, WIDEST) }}
      >
        <Loaded query={site} className="flex-1">
          {({ url }) => <AppFrame url={url} title={games.history.frame(letter, version)} isPhone={false} />}
        </Loaded>
      </div>
    </div>
  )
}
