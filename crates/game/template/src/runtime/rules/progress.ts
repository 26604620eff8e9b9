import type { Consequences, Pack } from '../pack/types'
import { perform } from './actions'
import { allHold, type Emit, type State } from './state'

export function begin(pack: Pack, state: State, emit?: Emit) {
  state.phase = 'play'
  emit?.({ type: 'began' })
  settle(pack, state, emit)
}

/** Lets everything follow from a change. Goals come last, so a rescue or a closing line gets its turn. */
export function settle(pack: Pack, state: State, emit?: Emit) {
  // Each fires once in a game, so this ends.
  while (fireTriggered(pack, state, emit) || fireTrigger(pack, state, emit)) continue

  for (const { event, scene, when, afterSeconds } of pack.sequences) {
    if (afterSeconds == null || state.time < Math.round(afterSeconds * 1000) || state.played.includes(event))
      continue
    if ((scene ?? state.scene) === state.scene && allHold(when, state.values)) play(pack, state, event, emit)
  }

  const goal = pack.goals.find(({ when }) => allHold(when, state.values))
  if (!goal) return
  state.phase = 'end'
  state.goal = goal
  if (state.steps.length === 0) emit?.({ type: 'ended' })
}

export function follow(pack: Pack, state: State, { goTo, event, sound }: Consequences, emit?: Emit) {
  if (sound) emit?.({ type: 'sound', sound })
  if (goTo && goTo !== state.scene) {
    state.scene = goTo
    if (!state.visited.includes(goTo)) state.visited = [...state.visited, goTo]
    emit?.({ type: 'scene' })
  }
  if (event && !state.played.includes(event)) play(pack, state, event, emit)
}

export function play(pack: Pack, state: State, event: string, emit?: Emit) {
  const isTelling = state.steps.length > 0
  if (!state.played.includes(event)) state.played = [...state.played, event]
  state.steps = [...state.steps, ...pack.sequences.find((sequence) => sequence.event === event)!.steps]
  if (!isTelling) tell(state, emit)
}

/** The player has read the line. */
export function dismiss(state: State, emit?: Emit) {
  if (state.steps.length === 0) return
  state.steps = state.steps.slice(1)
  emit?.({ type: 'dismissed' })
  tell(state, emit)
  if (state.phase === 'end' && state.steps.length === 0) emit?.({ type: 'ended' })
}

function tell(state: State, emit?: Emit) {
  for (const step of state.steps) {
    emit?.({ type: 'step', step })
    if (step.sound) emit?.({ type: 'sound', sound: step.sound })
    if (step.kind === 'say') return
    state.steps = state.steps.slice(1)
  }
}

function fireTriggered(pack: Pack, state: State, emit?: Emit): boolean {
  return pack.triggered.some(({ action, when }, index) => {
    if (state.triggered.includes(index) || !allHold(when, state.values)) return false
    if (!perform(pack, state, action, emit)) return false
    state.triggered = [...state.triggered, index]
    return true
  })
}

function fireTrigger(pack: Pack, state: State, emit?: Emit): boolean {
  return pack.triggers.some((trigger, index) => {
    if (state.triggers.includes(index) || !allHold(trigger.when, state.values)) return false
    state.triggers = [...state.triggers, index]
    follow(pack, state, trigger, emit)
    return true
  })
}
