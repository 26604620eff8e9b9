import { Button } from '@/components/ui/button'
import { useText } from '@/i18n/language'

export function CrashPage() {
  const t = useText()

  return (
    <main role="alert" className="flex h-dvh flex-col items-center justify-center gap-2 p-6 text-center">
      <h1 className="text-xl font-semibold">{t.shell.crashed}</h1>
      <p className="text-muted-foreground">{t.shell.crashedHint}</p>
      <Button className="mt-4" onClick={() => location.reload()}>
        {t.shell.reload}
      </Button>
    </main>
  )
}
