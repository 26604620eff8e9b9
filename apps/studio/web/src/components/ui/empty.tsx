import type { LucideIcon } from 'lucide-react'

export function Empty({ icon: Icon, title, hint }: { icon: LucideIcon; title: string; hint?: string }) {
  return (
    <div className="flex flex-col items-center px-6 py-12 text-center">
      <span className="mb-3 grid size-10 place-items-center rounded-xl bg-accent text-muted-foreground">
        <Icon className="size-5" />
      </span>
      <p className="font-medium">{title}</p>
      {hint && <p className="mt-1 max-w-xs text-muted-foreground">{hint}</p>}
    </div>
  )
}
