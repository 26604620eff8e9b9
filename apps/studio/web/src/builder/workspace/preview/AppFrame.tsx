import { useEffect, useState, type Ref } from 'react'
import { cn } from '@/components/ui/cn'
import { withStorage } from '@/state/preference'

/** Its own origin keeps it from the studio. The sandbox keeps it from leading this page elsewhere. */
const ALLOWED = 'allow-scripts allow-same-origin allow-forms allow-modals allow-downloads allow-pointer-lock'

type Props = { url: string; title: string; isPhone: boolean; ref?: Ref<HTMLIFrameElement> }

export function AppFrame({ url, title, isPhone, ref }: Props) {
  // For `preview/storage.js`, where the browser denies the frame its own.
  const [stored] = useState(() => withStorage(() => sessionStorage.getItem(url)) ?? undefined)
  useEffect(() => {
    const keep = ({ origin, data }: MessageEvent) => {
      if (origin !== new URL(url).origin || typeof data?.stored !== 'string') return
      withStorage(() => sessionStorage.setItem(url, data.stored))
    }
    addEventListener('message', keep)
    return () => removeEventListener('message', keep)
  }, [url])

  return (
    <div className={cn('flex min-h-0 flex-1 items-center justify-center bg-muted', isPhone && 'p-3')}>
      <iframe
        ref={ref}
        name={stored}
        src={url}
        title={title}
        sandbox={ALLOWED}
        allow="clipboard-write"
        className={cn(
          'size-full bg-white scheme-light',
          isPhone &&
            'max-h-215 max-w-101.5 rounded-[2.25rem] border-8 border-zinc-900 shadow-xl dark:border-zinc-700',
        )}
      />
    </div>
  )
}
