import { useState } from 'react'
import type { AdminSettings } from '@/api/types'
import { Button } from '@/components/ui/button'
import { Card } from '@/components/ui/card'
import { Field } from '@/components/ui/field'
import { Textarea } from '@/components/ui/input'
import { useText } from '@/i18n/language'
import { Section } from './Section'
import { SettingsForm } from './SettingsForm'

export function PromptTab({ settings }: { settings: AdminSettings }) {
  const t = useText().admin
  const [prompt, setPrompt] = useState(settings.systemPrompt)

  return (
    <Section title={t.tabs.prompt} lead={t.prompt.lead}>
      <SettingsForm read={() => ({ systemPrompt: prompt.trim() })}>
        <Field label={t.prompt.label} hint={t.prompt.hint}>
          <Textarea rows={10} value={prompt} onChange={(event) => setPrompt(event.target.value)} />
        </Field>
      </SettingsForm>
      <Card>
        <div className="flex flex-wrap items-center justify-between gap-2">
          <h3 className="font-medium">{t.prompt.builtIn}</h3>
          <Button
            variant="outline"
            size="sm"
            disabled={prompt.trim() !== ''}
            onClick={() => setPrompt(settings.builtInPrompt)}
          >
            {t.prompt.startFromBuiltIn}
          </Button>
        </div>
        <p className="mt-3 leading-6 wrap-anywhere whitespace-pre-wrap text-muted-foreground">
          {settings.builtInPrompt}
        </p>
      </Card>
    </Section>
  )
}
