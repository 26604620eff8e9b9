import { assemble } from './assemble'
import type { Pack } from './types'

/** A pack in shorthand, for tests. */
export interface Sketch {
  /** `coins: 5`, or with a max and a kind: `hull: '10/10 meter'`. */
  resources: Record<string, number | string>
  /** `'-2 wood, +1 plank*saws, level>=2, limit 3, cooldown 4'`. */
  actions?: Record<string, string>
  /** `'OBJECT[@SCENE] [hover | to TARGET] [do ACTION] [go SCENE] [tell EVENT] [if CONDITION]'`. */
  controls?: string[]
  /** Seconds, by action. */
  timers?: Record<string, number>
  win: string
  loss?: string
  scenes?: string[]
  /** Keys of the configs, as they are. */
  extra?: Record<string, unknown>
}

export function when(text: string) {
  return [...text.matchAll(/(\w+)(>=|<=)(\d+)/g)].map(([, resource, sign, value]) => ({
    resource,
    is: sign === '>=' ? 'atLeast' : 'atMost',
    value: Number(value),
  }))
}

export function sketch({
  resources,
  actions = {},
  controls = [],
  timers = {},
  win,
  loss,
  scenes = ['home'],
  extra,
}: Sketch): Pack {
  const objects = new Map<string, unknown>()
  const place = (id: string, scene?: string, condition = '') => {
    const [x, y] = [60 + (objects.size % 8) * 110, 60 + Math.floor(objects.size / 8) * 110]
    if (!objects.has(id))
      objects.set(id, {
        id,
        scene,
        kind: 'button',
        x,
        y,
        width: 90,
        height: 90,
        visibleWhen: when(condition),
      })
  }
  const bindings = controls.map((text) => {
    const [object, scene] = text.split(' ')[0].split('@')
    const target = after(text, 'to')
    place(object, scene, after(text, 'if'))
    if (target) place(target, scene)
    const on = target ? 'drag' : text.includes(' hover') ? 'hover' : 'click'
    return {
      object,
      on,
      target,
      action: after(text, 'do'),
      goTo: after(text, 'go'),
      event: after(text, 'tell'),
    }
  })

  return assemble({
    width: 960,
    height: 540,
    theme: { panel: '#ffffff', text: '#000000', accent: '#0000ff', onAccent: '#ffffff' },
    language: 'en',
    images: [{ id: 'sky', kind: 'background' }],
    startScene: scenes[0],
    scenes: scenes.map((id) => ({ id, background: 'sky' })),
    resources: Object.entries(resources).map(([id, text]) => {
      const [range, kind = 'currency'] = String(text).split(' ')
      const [start, max] = range.split('/').map(Number)
      return { id, kind, start, max }
    }),
    actions: Object.entries(actions).map(([id, text]) => ({
      id,
      costs: amounts(text, '-'),
      gains: amounts(text, '+'),
      verb: text.includes('by itself') ? null : 'act',
      requires: when(text),
      limit: Number(after(text, 'limit')) || null,
      cooldownSeconds: Number(after(text, 'cooldown')) || null,
    })),
    timers: Object.entries(timers).map(([action, everySeconds]) => ({ action, everySeconds })),
    goals: [
      { id: 'victory', outcome: 'win', when: when(win) },
      ...(loss ? [{ id: 'defeat', outcome: 'loss', when: when(loss) }] : []),
    ],
    objects: [...objects.values()],
    bindings,
    ...extra,
  })
}

function after(text: string, word: string): string | undefined {
  return new RegExp(`(?:^| )${word} ([^ ,]+)`).exec(text)?.[1]
}

function amounts(text: string, sign: string) {
  return [...text.matchAll(/([+-])(\d+) (\w+)(?:\*(\w+))?/g)]
    .filter((match) => match[1] === sign)
    .map(([, , amount, resource, per]) => ({ resource, amount: Number(amount), per }))
}
