import type { Pack } from '../pack/types'
import type { Line, Model } from './moves'
import type { Finding } from './protocol'

const SLOW_SECONDS = 20
const MOST_STATES = 3000

/** Whether more of a resource is good news. A meter that only a timer raises, such as a threat, isn't. */
export function isReward(pack: Pack, resource: string): boolean {
  const { kind } = pack.resource.get(resource)!
  const isIn = (outcome: string) =>
    pack.goals.some(
      (goal) =>
        goal.outcome === outcome &&
        goal.when.some((need) => need.resource === resource && need.is === 'atLeast'),
    )
  const isEarned = pack.bindings.some(({ action }) =>
    pack.action.get(action ?? '')?.gains.some((gain) => gain.resource === resource),
  )
  return kind === 'currency' || (kind === 'meter' && !isIn('loss') && (isEarned || isIn('win')))
}

/** The bot may have passed up an early gain on its way to winning, so this asks whether there was one to have. */
export function slowReward(model: Model, firstSeconds: number | null): Finding[] {
  const rewards = model.pack.resources.map(({ id }) => id).filter((id) => isReward(model.pack, id))
  if (firstSeconds === null || firstSeconds <= SLOW_SECONDS || hasEarlyGain(model, rewards)) return []
  const problem =
    `The first gain of ${rewards.join(' or ')} came after ${firstSeconds} s. It should come within ${SLOW_SECONDS} s: ` +
    'add an action that pays from the start, or shorten the timer or cooldown before it.'
  return [{ kind: 'slowReward', tool: 'economy', problem, identifiers: rewards }]
}

function hasEarlyGain(model: Model, rewards: string[]): boolean {
  const lines = new Map<string, Line>([['', model.opening()]])
  for (const line of lines.values()) {
    if (lines.size > MOST_STATES) break
    for (const next of model.next(line)) {
      if (next.state.time > SLOW_SECONDS * 1000) continue
      if (rewards.some((id) => next.state.values[id] > line.state.values[id])) return true
      const key = model.key(next.state)
      if (!lines.has(key)) lines.set(key, next)
    }
  }
  return false
}
