import type { Binding, Condition, Goal, Pack, Step } from '../pack/types'
import type { Gesture } from './gestures'

/** Only `values` is changed in place. The other collections are replaced, so that a copy is cheap. */
export interface State {
  phase: 'title' | 'play' | 'end'
  scene: string
  /** Milliseconds of play. */
  time: number
  values: Record<string, number>
  /** Times done, for the actions that have a limit. */
  uses: Readonly<Record<string, number>>
  /** When each action's cooldown is over. */
  readyAt: Readonly<Record<string, number>>
  /** The indexes of the triggered actions and the triggers that have fired. */
  triggered: readonly number[]
  triggers: readonly number[]
  played: readonly string[]
  visited: readonly string[]
  /** What is left of the story being told. The first, if any, is a say that waits for a click. */
  steps: readonly Step[]
  goal: Goal | null
}

export interface Change {
  resource: string
  amount: number
}

export type GameEvent =
  | { type: 'began' }
  | { type: 'tick'; seconds: number }
  | { type: 'changed'; changes: Change[]; action?: string; gesture?: Gesture }
  | { type: 'accepted'; gesture: Gesture; binding: Binding }
  | { type: 'refused'; gesture: Gesture; binding: Binding }
  | { type: 'scene' }
  | { type: 'sound'; sound: string }
  | { type: 'step'; step: Step }
  | { type: 'dismissed' }
  | { type: 'ended' }

export type Emit = (event: GameEvent) => void

export function initialState(pack: Pack): State {
  return {
    phase: 'title',
    scene: pack.startScene,
    time: 0,
    values: Object.fromEntries(
      pack.resources.map(({ id, start, max }) => [id, Math.min(start, max ?? start)]),
    ),
    uses: {},
    readyAt: {},
    triggered: [],
    triggers: [],
    played: [],
    visited: [pack.startScene],
    steps: [],
    goal: null,
  }
}

export function copy(state: State): State {
  return { ...state, values: { ...state.values } }
}

/** Whether the clock runs and the player can act. */
export function isRunning(state: State): boolean {
  return state.phase === 'play' && state.steps.length === 0
}

export function holds({ resource, is, value }: Condition, values: Record<string, number>): boolean {
  return is === 'atLeast' ? values[resource] >= value : values[resource] <= value
}

export function allHold(conditions: Condition[], values: Record<string, number>): boolean {
  for (const condition of conditions) if (!holds(condition, values)) return false
  return true
}

/** An entry of a record by id, whatever the id: `constructor` is a fair name for an action. */
export function entry(record: Readonly<Record<string, number>>, id: string): number {
  const value = record[id]
  return typeof value === 'number' ? value : 0
}
