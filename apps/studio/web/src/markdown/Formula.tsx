import { useQuery } from '@tanstack/react-query'
import { useLayoutEffect, useRef } from 'react'

// KaTeX and its fonts load with the first formula.
const typesetterQuery = {
  queryKey: ['typesetter'],
  queryFn: async () => (await import('./typeset')).typeset,
  staleTime: Infinity,
}

export function Formula({ tex, isDisplayed }: { tex: string; isDisplayed: boolean }) {
  const typeset = useQuery(typesetterQuery).data
  const ref = useRef<HTMLSpanElement>(null)

  useLayoutEffect(() => {
    if (!ref.current) return
    if (typeset) typeset(tex, isDisplayed, ref.current)
    else ref.current.textContent = tex
  }, [typeset, tex, isDisplayed])

  if (!isDisplayed) return <span ref={ref} />
  // A wide formula scrolls, which the keyboard can do only if it takes focus.
  return <span ref={ref} tabIndex={0} className="inline-block w-full overflow-x-auto overflow-y-hidden align-top" />
}
