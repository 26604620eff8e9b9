import { useQuery } from '@tanstack/react-query'
import type { LucideIcon } from 'lucide-react'
import { Link } from 'wouter'
import { builderQuery } from '@/api/projects'
import { Button } from '@/components/ui/button'
import { useText } from '@/i18n/language'
import { TokenMeter } from './TokenMeter'

type Props = { name: string; links: { href: string; label: string; Icon: LucideIcon; isCurrent: boolean }[] }

/** An area's pages in the sidebar, above the month's tokens. */
export function AreaNavigation({ name, links }: Props) {
  const t = useText().builder
  const info = useQuery(builderQuery).data
  return (
    <>
      <nav aria-label={name} className="flex flex-1 flex-col gap-0.5 px-3">
        {links.map(({ href, label, Icon, isCurrent }) => (
          <Button
            key={href}
            asChild
            variant="ghost"
            className="justify-start px-3 aria-[current=page]:bg-accent aria-[current=page]:text-foreground"
          >
            <Link href={href} aria-current={isCurrent && 'page'}>
              <Icon />
              {label}
            </Link>
          </Button>
        ))}
      </nav>
      {info && (
        <TokenMeter
          className="px-6 py-3"
          label={t.tokensThisMonth}
          used={info.tokensUsed}
          limit={info.userTokenLimit}
        />
      )}
    </>
  )
}
