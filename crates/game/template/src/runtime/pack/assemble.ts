import { problemsOf } from './check'
import type { Configs, Pack } from './types'

/** The keys of each file, with the lists that the items under a key may leave out. */
export const FILES: Record<string, Record<string, string[] | null>> = {
  gameConfig: {
    width: null,
    height: null,
    theme: null,
    resources: [],
    actions: ['costs', 'gains', 'requires'],
    timers: [],
    triggered: ['when'],
    goals: ['when'],
  },
  sceneDefinitions: { startScene: null, scenes: [] },
  assetManifest: { images: [], sounds: [] },
  layoutConfig: { objects: ['visibleWhen'] },
  interactionConfig: { bindings: [], triggers: ['when'] },
  copywritingConfig: { language: null, texts: [] },
  timelineConfig: { sequences: ['when', 'steps'] },
  lightingRenderConfig: { lighting: ['lights', 'effects'] },
}

/** Makes a pack of the files' keys, or throws with a line for each thing that is wrong. */
export function assemble(keys: Record<string, unknown>): Pack {
  const entries = Object.entries(FILES).flatMap(([file, shapes]) =>
    Object.entries(shapes).map(([key, lists]) => [key, filledIn(keys[key], lists, `${file}.json: "${key}"`)]),
  )
  const configs = Object.fromEntries(entries) as Configs
  const problems = problemsOf(configs)
  if (problems.length > 0) throw new Error(problems.join('\n'))

  const byId = <T extends { id: string }>(items: T[]) => new Map(items.map((item) => [item.id, item]))
  return {
    ...configs,
    resource: byId(configs.resources),
    action: byId(configs.actions),
    object: byId(configs.objects),
    text: new Map(configs.texts.map(({ key, text }) => [key, text])),
    bindingsOf: new Map(
      configs.objects.map(({ id }) => [id, configs.bindings.filter((b) => b.object === id)]),
    ),
  }
}

function filledIn(value: unknown, lists: string[] | null, place: string): unknown {
  if (!lists) {
    if (value == null) throw new Error(`${place} is missing.`)
    return value
  }
  const items = value ?? []
  if (!Array.isArray(items)) throw new Error(`${place} must be a list.`)
  return items.map((item) => ({
    ...item,
    ...Object.fromEntries(lists.map((key) => [key, item?.[key] ?? []])),
  }))
}
