import type { ChangedScreen } from '@/api/types'
import { useText } from '@/i18n/language'
import { StoredPicture } from '../pictures/StoredPicture'

/** What QA saw before and after a change, wherever the two differ. */
export function ScreenChanges({ projectId, screens }: { projectId: string; screens: ChangedScreen[] }) {
  const t = useText().builder.versions
  return screens.map((screen, index) => {
    const title = t.screen(screen.scene, screen.width)
    return (
      <details key={title} open={index === 0} className="overflow-hidden rounded-lg border text-xs">
        <summary className="px-3 py-2 wrap-anywhere -outline-offset-2 pointer-coarse:py-3.5">{title}</summary>
        <div className="grid grid-cols-2 gap-3 border-t p-3">
          {(['before', 'after'] as const).map((side) => {
            const hash = screen[side]
            return (
              <figure key={side} style={{ maxWidth: screen.width }}>
                <figcaption className="mb-1 font-medium text-muted-foreground">{t[side]}</figcaption>
                {hash ? (
                  <StoredPicture
                    projectId={projectId}
                    hash={hash}
                    alt={`${t[side]} · ${title}`}
                    className="max-h-120 w-full"
                  />
                ) : (
                  <p className="rounded-lg border border-dashed p-3 text-muted-foreground">{t.notSeen}</p>
                )}
              </figure>
            )
          })}
        </div>
      </details>
    )
  })
}
