import { Images, Volume2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { toast } from 'sonner'
import type { GameDesign } from '@/api/types'
import { Button } from '@/components/ui/button'
import { Empty } from '@/components/ui/empty'
import { useText } from '@/i18n/language'
import { ImageTile } from './ImageTile'

export function AssetsPane({ design: { images, palette, sounds } }: { design: GameDesign }) {
  const t = useText().games.assets
  if (images.length + palette.length + sounds.length === 0)
    return <Empty icon={Images} title={t.empty} hint={t.emptyHint} />
  const tiles = (isSprite: boolean) =>
    images
      .filter(({ frame }) => isSprite === (frame !== null))
      .map((image) => <ImageTile key={image.id} image={image} />)
  const play = (url: string) => new Audio(url).play().catch(() => toast.error(t.noSound))

  return (
    <div
      tabIndex={0}
      className="relative flex min-h-0 flex-1 flex-col gap-6 overflow-y-auto p-3 -outline-offset-2 sm:p-5"
    >
      <Shelf title={t.sprites} className="grid grid-cols-[repeat(auto-fill,minmax(10rem,1fr))] gap-3">
        {tiles(true)}
      </Shelf>
      <Shelf title={t.backgrounds} className="grid grid-cols-[repeat(auto-fill,minmax(18rem,1fr))] gap-3">
        {tiles(false)}
      </Shelf>
      <Shelf title={t.palette} className="flex flex-wrap gap-2">
        {palette.map((colour, index) => (
          <li key={index} className="w-15 text-center font-mono text-[0.6875rem] text-muted-foreground">
            <span className="mb-1 block h-10 rounded-lg border" style={{ backgroundColor: colour }} />
            {colour}
          </li>
        ))}
      </Shelf>
      <Shelf title={t.sounds} className="flex flex-wrap gap-2">
        {sounds.map(({ id, url }) => (
          <li key={id}>
            <Button
              variant="outline"
              size="sm"
              aria-label={t.play(id)}
              className="font-mono text-xs"
              onClick={() => play(url)}
            >
              <Volume2 className="text-primary" />
              {id}
            </Button>
          </li>
        ))}
      </Shelf>
    </div>
  )
}

function Shelf({ title, className, children }: { title: string; className: string; children: ReactNode[] }) {
  if (children.length === 0) return null
  return (
    <section aria-label={title}>
      <h2 className="mb-2 font-semibold">
        {title} <span className="ml-1 font-normal text-muted-foreground">{children.length}</span>
      </h2>
      <ul className={className}>{children}</ul>
    </section>
  )
}
