import { ClipboardList, Code, FlaskConical, Lightbulb, Network } from 'lucide-react'
import { cn } from '@/components/ui/cn'

export const ROLES = {
  mike: { name: 'Mike', Icon: Lightbulb, tint: 'bg-amber-500/15 text-amber-700 dark:text-amber-300' },
  emma: { name: 'Emma', Icon: ClipboardList, tint: 'bg-rose-500/15 text-rose-700 dark:text-rose-300' },
  bob: { name: 'Bob', Icon: Network, tint: 'bg-sky-500/15 text-sky-700 dark:text-sky-300' },
  alex: { name: 'Alex', Icon: Code, tint: 'bg-violet-500/15 text-violet-700 dark:text-violet-300' },
  qa: { name: 'QA', Icon: FlaskConical, tint: 'bg-emerald-500/15 text-emerald-700 dark:text-emerald-300' },
}

export type Role = keyof typeof ROLES
export const ALL_ROLES = Object.keys(ROLES) as Role[]

export function RoleAvatar({ who, className }: { who: Role; className?: string }) {
  const { Icon, tint } = ROLES[who]
  return (
    <span aria-hidden className={cn('grid size-7 shrink-0 place-items-center rounded-full', tint, className)}>
      <Icon className="size-3.5" />
    </span>
  )
}
