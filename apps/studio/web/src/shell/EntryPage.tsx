import type { ReactNode } from 'react'
import { Card } from '@/components/ui/card'
import { AppearanceMenu } from './AppearanceMenu'
import { Backdrop, Logo } from './Brand'

type Props = { title: string; lead: string; footer: ReactNode; children: ReactNode }

/** The frame of the forms that let someone in. */
export function EntryPage({ title, lead, footer, children }: Props) {
  return (
    <main className="relative isolate grid min-h-dvh place-items-center bg-sidebar p-4">
      <Backdrop className="dark:opacity-50" />
      <Card className="w-full max-w-sm min-w-0 rounded-2xl p-0 shadow-lg shadow-black/5 sm:p-0">
        <div className="p-6 sm:p-8">
          <Logo className="size-10 rounded-xl" />
          <h1 className="mt-5 text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
          <p className="mt-1 mb-6 wrap-anywhere text-muted-foreground">{lead}</p>
          {children}
        </div>
        <div className="flex items-center justify-between border-t px-3.5 py-2.5 sm:px-5.5">
          {footer}
          <AppearanceMenu />
        </div>
      </Card>
    </main>
  )
}
