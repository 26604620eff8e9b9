import { useQuery } from '@tanstack/react-query'
import { lazy, Suspense } from 'react'
import { Route, Switch } from 'wouter'
import { SignInPage } from './account/SignInPage'
import { meQuery, siteQuery } from './api/account'
import { ChatArea } from './chat/ChatArea'
import { Loaded, Loading } from './components/Loaded'
import { Toaster } from './components/ui/sonner'
import { NotFoundPage } from './shell/NotFoundPage'
import { MeContext, SiteContext } from './shell/session'
import { useDocumentSettings } from './shell/useDocumentSettings'
import { useReloadForNewUser } from './shell/useReloadForNewUser'

const AdminArea = lazy(async () => ({ default: (await import('./admin/AdminArea')).AdminArea }))
const BuilderArea = lazy(async () => ({ default: (await import('./builder/BuilderArea')).BuilderArea }))
const GamesArea = lazy(async () => ({ default: (await import('./games/GamesArea')).GamesArea }))

export function App() {
  const site = useQuery(siteQuery)
  useDocumentSettings(site.data)

  return (
    <>
      <Loaded query={site} className="h-dvh">
        {(loaded) => (
          <SiteContext value={loaded}>
            <Switch>
              <Route path="/admin" nest>
                <Suspense fallback={<Loading className="h-dvh" />}>
                  <AdminArea />
                </Suspense>
              </Route>
              <Route component={UserAreas} />
            </Switch>
          </SiteContext>
        )}
      </Loaded>
      <Toaster />
    </>
  )
}

function UserAreas() {
  const me = useQuery(meQuery)
  const isSomeoneElse = useReloadForNewUser(me.data?.id)
  if (isSomeoneElse) return <Loading className="h-dvh" />

  return (
    <Loaded query={me} className="h-dvh">
      {(user) =>
        user ? (
          <MeContext value={user}>
            <Switch>
              <Route path={/^\/(?:c\/(?<id>[\w-]+))?$/}>{({ id }) => <ChatArea id={id} />}</Route>
              <Route path="/build/:page?">
                {({ page }) => (
                  <Suspense fallback={<Loading className="h-dvh" />}>
                    <BuilderArea page={page} />
                  </Suspense>
                )}
              </Route>
              <Route path="/games/:id?">
                {({ id }) => (
                  <Suspense fallback={<Loading className="h-dvh" />}>
                    <GamesArea id={id} />
                  </Suspense>
                )}
              </Route>
              <Route component={NotFoundPage} />
            </Switch>
          </MeContext>
        ) : (
          <SignInPage />
        )
      }
    </Loaded>
  )
}
