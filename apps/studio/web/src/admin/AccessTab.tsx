import { useMutation } from '@tanstack/react-query'
import { changeSettings } from '@/api/admin'
import type { AdminSettings } from '@/api/types'
import { CardList, CardRow } from '@/components/ui/card'
import { Switch } from '@/components/ui/switch'
import { toastError } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { Section } from './Section'

const RULES = ['registrationOpen', 'pinsAllowed', 'attachmentsAllowed'] as const

export function AccessTab({ settings }: { settings: AdminSettings }) {
  const t = useText().admin
  // One scope sends changes in order, so an older answer can't undo a newer one.
  const change = useMutation({ mutationFn: changeSettings, onError: toastError, scope: { id: 'access' } })

  return (
    <Section title={t.tabs.access} lead={t.access.lead}>
      <CardList>
        {RULES.map((rule) => (
          <CardRow key={rule}>
            <div className="flex-1">
              <label htmlFor={rule} className="font-medium">
                {t.access[rule].label}
              </label>
              <p id={`${rule}-hint`} className="text-muted-foreground">
                {t.access[rule].hint}
              </p>
            </div>
            <Switch
              id={rule}
              aria-describedby={`${rule}-hint`}
              checked={settings[rule]}
              onCheckedChange={(isOn) => change.mutate({ [rule]: isOn })}
            />
          </CardRow>
        ))}
      </CardList>
    </Section>
  )
}
