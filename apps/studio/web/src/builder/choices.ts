import { meQuery } from '@/api/account'
import { queryClient } from '@/api/queryClient'
import type { Instruction, Mode, ModelChoice } from '@/api/types'
import { chosenOptions, modelChoice, pickModel } from '@/chat/composer/choices'
import { createPreference } from '@/state/preference'

export const MODES = ['team', 'engineer', 'agent', 'agents', 'race'] as const
export const modeChoice = createPreference<Mode>('mode', 'team', MODES)
export const rivalChoice = createPreference<string>('rival', '')

/** Until one is chosen, another than the first model, if there is another. */
export function pickRival(models: ModelChoice[], model: string, rival: string) {
  const first = pickModel(models, model)
  return models.find(({ name }) => name === rival) ?? models.find((other) => other !== first) ?? first
}

export function chosenModel() {
  return { model: chosenOptions().model }
}

export function instructionOf(content: string): Instruction {
  const models = queryClient.getQueryData(meQuery.queryKey)?.models ?? []
  const rival = pickRival(models, modelChoice.get(), rivalChoice.get())?.name
  return { content, mode: modeChoice.get(), rival, ...chosenModel() }
}
