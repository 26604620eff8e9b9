import {
  ArrowLeft,
  Boxes,
  ChartColumn,
  Gauge,
  LogOut,
  MessagesSquare,
  Palette,
  Puzzle,
  ScrollText,
  ShieldCheck,
  Users,
} from 'lucide-react'
import { useEffect } from 'react'
import { Link, useLocation } from 'wouter'
import { signOutAsAdmin } from '@/api/admin'
import type { AdminSettings } from '@/api/types'
import { Badge } from '@/components/ui/badge'
import { Button, IconButton } from '@/components/ui/button'
import { Tabs, TabsContent, TabsList, TabsTrigger } from '@/components/ui/tabs'
import { toastError } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { AppearanceMenu } from '@/shell/AppearanceMenu'
import { Brand } from '@/shell/Brand'
import { useMediaQuery } from '@/state/useMediaQuery'
import { AccessTab } from './AccessTab'
import { BrandingTab } from './BrandingTab'
import { BuilderTab } from './BuilderTab'
import { ConversationsTab } from './ConversationsTab'
import { ModelsTab } from './models/ModelsTab'
import { OverviewTab } from './overview/OverviewTab'
import { PromptTab } from './PromptTab'
import { SkillsTab } from './SkillsTab'
import { UsersTab } from './UsersTab'

const TABS = [
  { name: 'overview', Icon: ChartColumn, Page: OverviewTab },
  { name: 'models', Icon: Boxes, Page: ModelsTab },
  { name: 'prompt', Icon: ScrollText, Page: PromptTab },
  { name: 'branding', Icon: Palette, Page: BrandingTab },
  { name: 'access', Icon: ShieldCheck, Page: AccessTab },
  { name: 'builder', Icon: Gauge, Page: BuilderTab },
  { name: 'skills', Icon: Puzzle, Page: SkillsTab },
  { name: 'users', Icon: Users, Page: UsersTab },
  { name: 'conversations', Icon: MessagesSquare, Page: ConversationsTab },
] as const

export function Dashboard({ settings }: { settings: AdminSettings }) {
  const t = useText()
  const isWide = useMediaQuery('(min-width: 48rem)')
  const [path, navigate] = useLocation()
  const current = TABS.find(({ name }) => name === path.split('/')[1])?.name ?? 'overview'

  useEffect(() => {
    document.querySelector(`[data-tab=${current}]`)?.scrollIntoView({ block: 'nearest', inline: 'center' })
  }, [current])

  return (
    <div className="min-h-dvh bg-sidebar">
      <header className="border-b bg-background">
        <div className="mx-auto flex h-14 max-w-6xl items-center gap-1 px-4 md:px-6">
          <h1 className="mr-auto flex min-w-0 items-center gap-2.5">
            <Brand />
            <Badge variant="default">{t.shell.admin}</Badge>
          </h1>
          <Button asChild variant="ghost" size="sm">
            <Link href="~/">
              <ArrowLeft />
              <span className="max-sm:sr-only">{t.shell.backToChat}</span>
            </Link>
          </Button>
          <AppearanceMenu />
          <IconButton label={t.admin.signOut} onClick={() => signOutAsAdmin().catch(toastError)}>
            <LogOut />
          </IconButton>
        </div>
      </header>
      <Tabs
        asChild
        value={current}
        onValueChange={(name) => navigate(`/${name}`, { replace: true })}
        orientation={isWide ? 'vertical' : 'horizontal'}
      >
        <main className="mx-auto flex max-w-6xl flex-col gap-5 p-4 pb-12 md:flex-row md:gap-10 md:px-6 md:pt-8">
          <div className="shrink-0 md:w-48">
            <TabsList aria-label={t.admin.sections}>
              {TABS.map(({ name, Icon }) => (
                <TabsTrigger key={name} value={name} data-tab={name}>
                  <Icon />
                  {t.admin.tabs[name]}
                </TabsTrigger>
              ))}
            </TabsList>
          </div>
          {TABS.map(({ name, Page }) => (
            <TabsContent key={name} value={name} className="min-w-0 flex-1 rounded-sm outline-offset-8">
              <Page settings={settings} />
            </TabsContent>
          ))}
        </main>
      </Tabs>
    </div>
  )
}
