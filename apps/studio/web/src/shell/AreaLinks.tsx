import { Blocks, Gamepad2, MessagesSquare } from 'lucide-react'
import { Link, useLocation } from 'wouter'
import { useText } from '@/i18n/language'

const AREAS = [
  { name: 'chat', href: '/', Icon: MessagesSquare },
  { name: 'build', href: '/build', Icon: Blocks },
  { name: 'games', href: '/games', Icon: Gamepad2 },
] as const

export function AreaLinks() {
  const t = useText().shell
  const [path] = useLocation()
  const current = AREAS.findLast(({ href }) => path.startsWith(href))?.name
  return (
    <nav aria-label={t.areas} className="mx-3 mb-3 flex rounded-xl bg-accent p-0.5">
      {AREAS.map(({ name, href, Icon }) => (
        <Link
          key={name}
          href={href}
          aria-current={name === current}
          className="flex h-8 flex-auto items-center justify-center gap-1.5 rounded-[0.625rem] font-medium text-muted-foreground hover:text-foreground aria-[current=true]:bg-card aria-[current=true]:text-foreground aria-[current=true]:shadow-xs pointer-coarse:h-11"
        >
          <Icon />
          {t.area[name]}
        </Link>
      ))}
    </nav>
  )
}
