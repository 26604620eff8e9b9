import { useMutation } from '@tanstack/react-query'
import { changeSettings } from '@/api/admin'
import type { AdminSettings } from '@/api/types'
import { BusyButton } from '@/components/ui/button'
import { Field } from '@/components/ui/field'
import { Input } from '@/components/ui/input'
import { toastError } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { Section } from './Section'
import { SettingsForm } from './SettingsForm'

const LIMITS = [
  'userTokenLimit',
  'projectTokenLimit',
  'userBuildLimit',
  'userProjectLimit',
  'userDiskLimit',
] as const

export function BuilderTab({ settings }: { settings: AdminSettings }) {
  const t = useText().admin
  const removal = useMutation({ mutationFn: () => changeSettings({ webhookUrl: '' }), onError: toastError })
  const { webhookHost } = settings
  return (
    <Section title={t.tabs.builder} lead={t.builder.lead}>
      <SettingsForm
        read={(field) => Object.fromEntries(LIMITS.map((limit) => [limit, Number(field(limit))]))}
      >
        {LIMITS.map((limit) => (
          <Field key={limit} {...t.builder[limit]}>
            <Input
              name={limit}
              type="number"
              min={0}
              max={4e9}
              placeholder={t.builder.noLimit}
              defaultValue={settings[limit] || ''}
            />
          </Field>
        ))}
      </SettingsForm>
      <SettingsForm key={webhookHost} read={(field) => ({ webhookUrl: field('webhookUrl').trim() })}>
        <Field label={t.builder.webhook} hint={t.builder.webhookHint}>
          <Input
            name="webhookUrl"
            type="url"
            required
            autoComplete="off"
            placeholder={webhookHost ? t.builder.webhookSet(webhookHost) : 'https://'}
          />
        </Field>
        {webhookHost && (
          <BusyButton
            variant="outline"
            className="self-start"
            isBusy={removal.isPending}
            onClick={() => removal.mutate()}
          >
            {t.builder.removeWebhook}
          </BusyButton>
        )}
      </SettingsForm>
    </Section>
  )
}
