import type { GameFrame, GameImage } from '@/api/types'
import { Badge } from '@/components/ui/badge'
import { cn } from '@/components/ui/cn'
import { useText } from '@/i18n/language'
import { Diagnostics } from '../Diagnostics'

const CHECKERBOARD =
  'bg-[repeating-conic-gradient(var(--accent)_0_25%,var(--card)_0_50%)] bg-size-[16px_16px]'

export function ImageTile({
  image: { id, description, source, problems, url, frame },
}: {
  image: GameImage
}) {
  const t = useText().games
  const isPlaceholder = source === 'placeholder'
  return (
    <li
      className={cn(
        'overflow-hidden rounded-xl border bg-card',
        isPlaceholder && 'border-dashed border-warning',
      )}
    >
      <div
        className={cn(
          'flex items-center justify-center border-b',
          CHECKERBOARD,
          frame ? 'h-32 p-3' : 'aspect-video',
        )}
      >
        {frame ? (
          <Sprite name={id} atlas={url} frame={frame} />
        ) : (
          <img src={url} alt={id} loading="lazy" className="aspect-video w-full object-contain" />
        )}
      </div>
      <div className="flex flex-col gap-1 p-2.5 text-xs wrap-anywhere">
        <p className="flex flex-wrap items-center justify-between gap-1">
          <span className="font-mono font-medium">{id}</span>
          <Badge variant={isPlaceholder ? 'warning' : 'secondary'}>{t.sources[source] ?? source}</Badge>
        </p>
        <p title={description} className="line-clamp-3 text-muted-foreground">
          {description}
        </p>
        {problems.length > 0 && (
          <>
            <p className="text-warning">{t.assets.flawed}</p>
            <Diagnostics lines={problems} />
          </>
        )}
      </div>
    </li>
  )
}

/** The inner `svg` clips the atlas to the frame, whatever the shape of the outer one. */
function Sprite({ name, atlas, frame: { x, y, w, h } }: { name: string; atlas: string; frame: GameFrame }) {
  return (
    <svg
      role="img"
      aria-label={name}
      viewBox={`0 0 ${w} ${h}`}
      width={w}
      height={h}
      className="max-h-full max-w-full"
    >
      <svg viewBox={`${x} ${y} ${w} ${h}`} width={w} height={h}>
        <image href={atlas} />
      </svg>
    </svg>
  )
}
