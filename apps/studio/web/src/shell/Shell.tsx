import { PanelLeft } from 'lucide-react'
import { createContext, use, useState, type MouseEvent, type ReactNode } from 'react'
import { IconButton } from '@/components/ui/button'
import { Sheet } from '@/components/ui/sheet'
import { useText } from '@/i18n/language'
import { useMediaQuery } from '@/state/useMediaQuery'
import { AreaLinks } from './AreaLinks'
import { Backdrop, Brand } from './Brand'
import { UserMenu } from './UserMenu'

const SidebarContext = createContext({ isDocked: false, toggle: () => {} })

/** The frame of a signed-in user's areas. An area brings its own navigation and pages. */
export function Shell({ navigation, children }: { navigation: ReactNode; children: ReactNode }) {
  const t = useText()
  const isWide = useMediaQuery('(min-width: 48rem)')
  const [isCollapsed, setIsCollapsed] = useState(false)
  const [isSheetOpen, setIsSheetOpen] = useState(false)
  const isDocked = isWide && !isCollapsed
  const toggle = () => (isWide ? setIsCollapsed(!isCollapsed) : setIsSheetOpen(!isSheetOpen))

  function closeSheetAfterLink({ target }: MouseEvent) {
    if (target instanceof Element && target.closest('a')) setIsSheetOpen(false)
  }

  const sidebar = (
    <>
      <div className="flex h-14 shrink-0 items-center justify-between gap-2 pr-3 pl-5">
        <Brand />
        <IconButton label={t.shell.closeSidebar} onClick={toggle}>
          <PanelLeft />
        </IconButton>
      </div>
      <div className="flex min-h-0 flex-1 flex-col" onClick={closeSheetAfterLink}>
        <AreaLinks />
        {navigation}
      </div>
      <div className="border-t p-2">
        <UserMenu />
      </div>
    </>
  )

  return (
    <SidebarContext value={{ isDocked, toggle }}>
      <div className="flex h-dvh overflow-clip">
        {isDocked && (
          <aside aria-label={t.shell.sidebar} className="flex w-68 shrink-0 flex-col border-r bg-sidebar">
            <a
              href="#content"
              className="fixed -top-20 left-3 z-50 rounded-lg bg-popover px-3 py-2 focus:top-3"
            >
              {t.shell.skip}
            </a>
            {sidebar}
          </aside>
        )}
        {!isWide && isSheetOpen && (
          <Sheet title={t.shell.sidebar} side="left" onClose={toggle}>
            {sidebar}
          </Sheet>
        )}
        <main id="content" tabIndex={-1} className="relative isolate flex min-w-0 flex-1 outline-none">
          <Backdrop className="opacity-14" />
          {children}
        </main>
      </div>
    </SidebarContext>
  )
}

/** The top of a page in the shell. Its children are the page's actions. */
export function PageHeader({ title, children }: { title: string; children?: ReactNode }) {
  const t = useText()
  const { isDocked, toggle } = use(SidebarContext)

  return (
    <header className="flex h-14 shrink-0 items-center gap-1 px-3">
      {!isDocked && (
        <IconButton label={t.shell.openSidebar} onClick={toggle}>
          <PanelLeft />
        </IconButton>
      )}
      <h1 className="min-w-0 flex-1 truncate px-2 font-medium">{title}</h1>
      {children}
    </header>
  )
}
