import { QueryClient } from '@tanstack/react-query'
import { isTransient } from './ApiError'

// A server on this computer or its network answers even when the browser believes that it is offline.
const networkMode = 'always'

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode, retry: (failures, error) => failures < 1 && isTransient(error) },
    mutations: { networkMode },
  },
})
