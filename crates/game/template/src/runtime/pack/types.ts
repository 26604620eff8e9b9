// The shapes of the files in design/runtime, once `assemble` has filled in the lists that they may leave out.

type Maybe<T> = T | null

export type Input = 'click' | 'drag' | 'hover'
export type EffectKind = 'vignette' | 'bloom' | 'pixelate' | 'sepia' | 'scanlines' | 'ripple'

export interface Theme {
  panel: string
  text: string
  accent: string
  onAccent: string
}

export interface Resource {
  id: string
  kind: 'currency' | 'meter' | 'flag'
  start: number
  max?: Maybe<number>
}

export interface Amount {
  resource: string
  amount: number
  per?: Maybe<string>
}

export interface Condition {
  resource: string
  is: 'atLeast' | 'atMost'
  value: number
}

export interface Action {
  id: string
  costs: Amount[]
  gains: Amount[]
  /** Absent for one that a timer or a trigger does. */
  verb?: string | null
  requires: Condition[]
  limit?: Maybe<number>
  cooldownSeconds?: Maybe<number>
}

export interface Goal {
  id: string
  outcome: 'win' | 'loss'
  when: Condition[]
}

export interface Lighting {
  scene: string
  ambient: string
  lights: { x: number; y: number; radius: number; color: string; intensity: number }[]
  effects: { kind: EffectKind; strength: number }[]
}

/** By its centre. */
export interface Box {
  x: number
  y: number
  width: number
  height: number
}

export interface LayoutObject extends Box {
  id: string
  scene?: Maybe<string>
  kind: 'sprite' | 'button' | 'counter' | 'bar' | 'label' | 'panel'
  image?: Maybe<string>
  text?: Maybe<string>
  resource?: Maybe<string>
  visibleWhen: Condition[]
  motion?: Maybe<'bob' | 'pulse' | 'sway' | 'spin'>
}

export interface Consequences {
  goTo?: Maybe<string>
  event?: Maybe<string>
  sound?: Maybe<string>
}

export interface Binding extends Consequences {
  object: string
  on: Input
  target?: Maybe<string>
  action?: Maybe<string>
  hint?: Maybe<string>
}

export interface Step {
  kind: 'say' | 'toast' | 'shake' | 'flash'
  text?: Maybe<string>
  character?: Maybe<string>
  sound?: Maybe<string>
}

export interface Sequence {
  event: string
  scene?: Maybe<string>
  when: Condition[]
  afterSeconds?: Maybe<number>
  steps: Step[]
}

/** The top-level keys of all the files together. */
export interface Configs {
  width: number
  height: number
  theme: Theme
  resources: Resource[]
  actions: Action[]
  timers: { action: string; everySeconds: number }[]
  triggered: { action: string; when: Condition[] }[]
  goals: Goal[]
  startScene: string
  scenes: { id: string; background: string }[]
  images: { id: string; kind: 'background' | 'character' | 'sprite' | 'icon' }[]
  sounds: { id: string }[]
  objects: LayoutObject[]
  bindings: Binding[]
  triggers: (Consequences & { when: Condition[] })[]
  language: string
  texts: { key: string; text: string }[]
  sequences: Sequence[]
  lighting: Lighting[]
}

export interface Pack extends Configs {
  resource: Map<string, Resource>
  action: Map<string, Action>
  object: Map<string, LayoutObject>
  text: Map<string, string>
  /** By object. Every object has an entry. */
  bindingsOf: Map<string, Binding[]>
}
