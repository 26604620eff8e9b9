import { meQuery } from '@/api/account'
import { queryClient } from '@/api/queryClient'
import type { ModelChoice, NewMessage } from '@/api/types'
import { createPreference } from '@/state/preference'

export const thinkingChoice = createPreference('thinking', 'untouched', ['untouched', 'on', 'off'])
export const modelChoice = createPreference<string>('model', '')

/** The default stands in for a choice that the admin has since removed. */
export function pickModel(models: ModelChoice[], name: string) {
  return models.find((model) => model.name === name) ?? models[0]
}

/** Only what the user has chosen. The rest is left to the server and the model. */
export function chosenOptions(): Pick<NewMessage, 'model' | 'thinking'> {
  const models = queryClient.getQueryData(meQuery.queryKey)?.models
  const thinking = thinkingChoice.get()
  return {
    model: models?.find(({ name }) => name === modelChoice.get())?.name,
    thinking: thinking === 'untouched' ? undefined : thinking === 'on',
  }
}
