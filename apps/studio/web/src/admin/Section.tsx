import type { ReactNode } from 'react'

type Props = { title: string; lead: string; action?: ReactNode; children: ReactNode }

export function Section({ title, lead, action, children }: Props) {
  return (
    <div className="flex flex-col gap-4">
      <div className="mb-1 flex flex-wrap items-center gap-x-6 gap-y-3">
        <div className="min-w-0 flex-1 basis-64 wrap-anywhere">
          <h2 className="text-xl font-semibold tracking-tight">{title}</h2>
          <p className="mt-1 text-muted-foreground">{lead}</p>
        </div>
        {action}
      </div>
      {children}
    </div>
  )
}
