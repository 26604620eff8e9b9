import { Link } from 'wouter'
import { Button } from '@/components/ui/button'
import { useText } from '@/i18n/language'

export function NotFoundPage() {
  const t = useText()

  return (
    <main className="flex h-dvh flex-col items-center justify-center gap-5 p-6 text-center">
      <h1 className="text-xl font-semibold">{t.shell.notFound}</h1>
      <Button asChild>
        <Link href="/">{t.shell.backToChat}</Link>
      </Button>
    </main>
  )
}
