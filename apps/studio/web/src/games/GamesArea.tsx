import { SquarePlus } from 'lucide-react'
import { AreaNavigation } from '@/builder/AreaNavigation'
import { useText } from '@/i18n/language'
import { Shell } from '@/shell/Shell'
import { GamePage } from './GamePage'
import { GamesHome } from './home/GamesHome'

export function GamesArea({ id }: { id?: string }) {
  const t = useText().games
  if (id) return <GamePage key={id} id={id} />
  const links = [{ href: '/games', label: t.newGame, Icon: SquarePlus, isCurrent: true }]
  return (
    <Shell navigation={<AreaNavigation name={t.pages} links={links} />}>
      <GamesHome />
    </Shell>
  )
}
