import { createContext, use } from 'react'
import type { Me, Site } from '@/api/types'

export const SiteContext = createContext<Site | null>(null)
export const MeContext = createContext<Me | null>(null)

export function useSite() {
  const site = use(SiteContext)
  if (!site) throw new Error('useSite needs a SiteContext')
  return site
}

export function useMe() {
  const me = use(MeContext)
  if (!me) throw new Error('useMe needs a signed-in user')
  return me
}
