import { useQuery } from '@tanstack/react-query'
import { Code } from 'lucide-react'
import { use, useState } from 'react'
import { IconButton } from '@/components/ui/button'
import { useText } from '@/i18n/language'
import { useIsDark } from '@/shell/theme'
import { CodeBlock } from './CodeBlock'
import { UnfinishedContext } from './context'

/** Shrinking a wide diagram further would make its labels unreadable, so it scrolls instead. */
const MIN_SCALE = 0.65

export function Diagram({ code }: { code: string }) {
  const t = useText().message
  const isDark = useIsDark()
  const isUnfinished = use(UnfinishedContext)
  const [showsSource, setShowsSource] = useState(false)
  const { data: picture, isError } = useQuery({
    queryKey: ['diagram', code, isDark],
    queryFn: async () => (await import('./drawDiagram')).drawDiagram(code, isDark),
    enabled: !isUnfinished,
    staleTime: Infinity,
    refetchOnWindowFocus: false,
  })

  const toggle = (
    <IconButton
      label={t.diagramSource}
      aria-pressed={showsSource}
      className="aria-pressed:bg-accent"
      onClick={() => setShowsSource(!showsSource)}
    >
      <Code />
    </IconButton>
  )

  return (
    <CodeBlock
      code={code}
      language="mermaid"
      note={isError ? t.diagramFailed : undefined}
      action={picture && toggle}
    >
      {picture && !showsSource && (
        <div tabIndex={0} className="overflow-x-auto bg-card p-4 -outline-offset-2">
          <img
            {...picture}
            alt={t.diagram}
            className="mx-auto"
            style={{ minWidth: picture.width * MIN_SCALE }}
          />
        </div>
      )}
    </CodeBlock>
  )
}
