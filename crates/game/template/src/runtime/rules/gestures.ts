import type { Binding, Input, LayoutObject, Pack } from '../pack/types'
import { canDo, perform, usesLeft } from './actions'
import { follow, play, settle } from './progress'
import { allHold, isRunning, type Emit, type State } from './state'

/** One input of the player's. */
export interface Gesture {
  object: string
  on: Input
  target?: string | null
}

export function isVisible(state: State, object: LayoutObject): boolean {
  return (object.scene ?? state.scene) === state.scene && allHold(object.visibleWhen, state.values)
}

export function canTake(pack: Pack, state: State, binding: Binding): boolean {
  if (binding.on === 'drag' && !(binding.target && isVisible(state, pack.object.get(binding.target)!)))
    return false
  if (binding.action) return canDo(state, pack.action.get(binding.action)!)
  // Skipping a door to where the player already is lets one button lead back and forth.
  return binding.goTo !== state.scene
}

export function answers(binding: Binding, { object, on, target }: Gesture): boolean {
  return binding.object === object && binding.on === on && (on !== 'drag' || binding.target === target)
}

export function bindingFor(pack: Pack, state: State, gesture: Gesture): Binding | undefined {
  if (!isVisible(state, pack.object.get(gesture.object)!)) return undefined
  return pack.bindingsOf.get(gesture.object)!.find((b) => answers(b, gesture) && canTake(pack, state, b))
}

/** The binding whose price the player should be told: the one that would be taken, or else the nearest to it. */
export function nearest(pack: Pack, state: State, bindings: Binding[]): Binding | undefined {
  const priced = bindings.filter((binding) => binding.action)
  const actionOf = (binding: Binding) => pack.action.get(binding.action!)!
  const left = priced.filter((binding) => usesLeft(state, actionOf(binding)) > 0)
  return (
    left.find((binding) => canTake(pack, state, binding)) ??
    left.find((binding) => allHold(actionOf(binding).requires, state.values)) ??
    left[0] ??
    priced[0]
  )
}

/** Returns whether a binding was taken. */
export function handle(pack: Pack, state: State, gesture: Gesture, emit?: Emit): boolean {
  if (!isRunning(state) || !isVisible(state, pack.object.get(gesture.object)!)) return false
  const binding = bindingFor(pack, state, gesture)
  if (!binding) {
    // A pointer that only passes over has asked for nothing.
    if (!emit || gesture.on === 'hover') return false
    const refused = nearest(
      pack,
      state,
      pack.bindings.filter((b) => answers(b, gesture)),
    )
    if (refused) emit({ type: 'refused', gesture, binding: refused })
    return false
  }

  emit?.({ type: 'accepted', gesture, binding })
  if (binding.action) perform(pack, state, binding.action, emit, gesture)
  // An event plays once, except that a character who is clicked only to talk will say it again.
  const isTalk = binding.on === 'click' && !binding.action && !binding.goTo
  if (isTalk && binding.event) play(pack, state, binding.event, emit)
  follow(pack, state, binding, emit)
  settle(pack, state, emit)
  return true
}
