import { QueryClientProvider } from '@tanstack/react-query'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { queryClient } from './api/queryClient'
import { App } from './App'
import { ErrorBoundary } from './components/ErrorBoundary'
import { CrashPage } from './shell/CrashPage'
import './index.css'

const root = createRoot(document.getElementById('root')!)

// Back may restore a page from memory after its user has signed out, so it is put away empty and loaded afresh.
addEventListener('pagehide', ({ persisted }) => persisted && root.unmount())
addEventListener('pageshow', ({ persisted }) => persisted && location.reload())

root.render(
  <StrictMode>
    <ErrorBoundary fallback={<CrashPage />}>
      <QueryClientProvider client={queryClient}>
        <App />
      </QueryClientProvider>
    </ErrorBoundary>
  </StrictMode>,
)
