import type { ChangeEvent } from 'react'
import { saveModel } from '@/api/admin'
import type { AdminSettings, ModelChange, ModelEntry } from '@/api/types'
import { FormDialog } from '@/components/FormDialog'
import { Field } from '@/components/ui/field'
import { Input, NativeSelect } from '@/components/ui/input'
import type { Fields } from '@/components/useForm'
import { useText } from '@/i18n/language'

type Props = { settings: AdminSettings; model?: ModelEntry; onClose: () => void }

/** Edits a model, or adds one if it is given none. */
export function ModelDialog({ settings, model, onClose }: Props) {
  const t = useText().models

  // The server would replace the model of that name without a word.
  function checkName({ target }: ChangeEvent<HTMLInputElement>) {
    target.setCustomValidity(
      settings.models.some(({ name }) => name === target.value.trim()) ? t.nameTaken : '',
    )
  }

  return (
    <FormDialog
      title={model ? t.editNamed(model.name) : t.add}
      action={(field) => saveModel(model?.name ?? field('name').trim(), readChange(field))}
      onClose={onClose}
    >
      {!model && (
        <Field label={t.name}>
          <Input name="name" autoComplete="off" required onChange={checkName} />
        </Field>
      )}
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label={t.provider}>
          <NativeSelect name="provider" defaultValue={model?.provider}>
            {settings.providers.map((provider) => (
              <option key={provider}>{provider}</option>
            ))}
          </NativeSelect>
        </Field>
        <Field label={t.model} hint={t.modelHint}>
          <Input
            name="model"
            defaultValue={model?.model}
            autoComplete="off"
            autoCapitalize="none"
            spellCheck={false}
            required
          />
        </Field>
      </div>
      <Field label={t.baseUrl} hint={t.baseUrlHint}>
        <Input name="baseUrl" type="url" defaultValue={model?.baseUrl} autoComplete="off" />
      </Field>
      <Field label={t.apiKey} hint={model?.hasKey ? t.apiKeyKept : t.apiKeyHint}>
        <Input name="apiKey" type="password" autoComplete="new-password" />
      </Field>
      {model?.hasKey && (
        <label className="flex items-center gap-2">
          <input type="checkbox" name="dropKey" className="size-4 accent-primary" />
          {t.dropKey}
        </label>
      )}
      <div className="grid grid-cols-2 gap-4">
        <Field label={t.contextTokens}>
          <Input
            name="contextTokens"
            type="number"
            min={1}
            defaultValue={model?.contextTokens}
            placeholder={t.automatic}
          />
        </Field>
        <Field label={t.seesImages}>
          <NativeSelect name="seesImages" defaultValue={model?.isSightSet ? String(model.seesImages) : ''}>
            <option value="">{t.automatic}</option>
            <option value="true">{t.yes}</option>
            <option value="false">{t.no}</option>
          </NativeSelect>
        </Field>
      </div>
    </FormDialog>
  )
}

function readChange(field: Fields): ModelChange {
  return {
    provider: field('provider'),
    model: field('model').trim(),
    baseUrl: field('baseUrl').trim() || undefined,
    // An absent key keeps the stored one, and an empty key drops it.
    apiKey: field('apiKey').trim() || (field('dropKey') ? '' : undefined),
    contextTokens: Number(field('contextTokens')) || undefined,
    seesImages: field('seesImages') ? field('seesImages') === 'true' : undefined,
  }
}
