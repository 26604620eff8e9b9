import type { Action, Amount, Pack } from '../pack/types'
import type { Gesture } from './gestures'
import { allHold, entry, type Change, type Emit, type State } from './state'

const LARGEST = 2 ** 32 - 1

/** What a list of amounts comes to in one resource. Two entries add up, as in a price of 10 plus 5 per level. */
export function total(amounts: Amount[], resource: string, values: Record<string, number>): number {
  let sum = 0
  for (const item of amounts)
    if (item.resource === resource) sum += item.amount * (item.per ? values[item.per] : 1)
  return sum
}

export function totals(amounts: Amount[], values: Record<string, number>): Change[] {
  const resources = [...new Set(amounts.map((item) => item.resource))]
  return resources.map((resource) => ({ resource, amount: total(amounts, resource, values) }))
}

export function usesLeft(state: State, action: Action): number {
  return action.limit == null ? Infinity : action.limit - entry(state.uses, action.id)
}

/** In milliseconds. */
export function cooldownLeft(state: State, action: Action): number {
  return action.cooldownSeconds ? Math.max(0, entry(state.readyAt, action.id) - state.time) : 0
}

export function canDo(state: State, action: Action): boolean {
  const { values } = state
  if (usesLeft(state, action) <= 0 || cooldownLeft(state, action) > 0) return false
  // Damage takes what is left. Were it a price, 15 of it would never end 10 of health.
  const isDamage = !action.verb && action.gains.length === 0
  for (const { resource } of isDamage ? [] : action.costs)
    if (total(action.costs, resource, values) > values[resource]) return false
  return allHold(action.requires, values)
}

/** Returns what was really added, which the resource's bounds may have cut. */
export function addTo(pack: Pack, state: State, resource: string, amount: number): number {
  const before = state.values[resource]
  const max = pack.resource.get(resource)!.max ?? LARGEST
  state.values[resource] = Math.max(0, Math.min(max, before + amount))
  return state.values[resource] - before
}

/** Does an action if it can be done. Without `emit` it skips the account of what changed, for a search's sake. */
export function perform(pack: Pack, state: State, id: string, emit?: Emit, gesture?: Gesture): boolean {
  const action = pack.action.get(id)!
  if (!canDo(state, action)) return false

  const before = { ...state.values }
  for (const { resource, amount, per } of action.costs)
    addTo(pack, state, resource, -amount * (per ? before[per] : 1))
  for (const { resource, amount, per } of action.gains)
    addTo(pack, state, resource, amount * (per ? before[per] : 1))
  if (action.limit != null) state.uses = { ...state.uses, [id]: entry(state.uses, id) + 1 }
  if (action.cooldownSeconds)
    state.readyAt = { ...state.readyAt, [id]: state.time + Math.round(action.cooldownSeconds * 1000) }

  if (emit) {
    const changes = pack.resources
      .map(({ id: resource }) => ({ resource, amount: state.values[resource] - before[resource] }))
      .filter((change) => change.amount !== 0)
    emit({ type: 'changed', changes, action: id, gesture })
  }
  return true
}
