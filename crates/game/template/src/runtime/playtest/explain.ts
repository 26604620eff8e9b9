import type { Action, Condition, Pack } from '../pack/types'
import { totals, usesLeft } from '../rules/actions'
import { bindingFor, type Gesture } from '../rules/gestures'
import { holds, type State } from '../rules/state'
import { movesOf, type Line, type Model } from './moves'
import { MOST_INPUTS, type Finding } from './protocol'

export function unwinnable(model: Model, closest: Line): Finding {
  const { pack } = model
  const { state } = closest
  const unmet = (when: Condition[]) => when.filter((condition) => !holds(condition, state.values))
  const goal = pack.goals
    .filter(({ outcome }) => outcome === 'win')
    .toSorted((a, b) => unmet(a.when).length - unmet(b.when).length)[0]
  if (!goal)
    return {
      kind: 'unwinnable',
      tool: 'system_design',
      problem: 'No goal has the outcome "win".',
      identifiers: [],
    }

  const gaps = unmet(goal.when)
  const last = idle(model, closest)
  const loss = last.state.goal
  let stop = 'Nothing that the bot tried got further'
  if (loss)
    stop = `The loss goal "${loss.id}" (${loss.when.map(needOf).join(' and ')}) ends that line at ${secondsOf(last.state)} s`
  else if (closest.inputs >= MOST_INPUTS * 0.9)
    stop = `A playtest allows ${MOST_INPUTS} inputs, so raise the gains or lower the target`

  const problem = [
    `No way to win was found. The best line, after ${closest.inputs} inputs and ${secondsOf(state)} s, ` +
      (gaps.length > 0
        ? `is short of the goal "${goal.id}": ${gaps.map((gap) => shortfall(gap, state)).join('; ')}.`
        : `meets the goal "${goal.id}", but a goal that is earlier in the list counts first.`),
    `${stop}.`,
    ...gaps.map((gap) => sourcesOf(pack, state, gap)),
    `It has ${valuesOf(pack, state)}.`,
  ].join(' ')
  const isOverMax = gaps.some(
    (gap) => gap.is === 'atLeast' && gap.value > (pack.resource.get(gap.resource)!.max ?? Infinity),
  )
  const identifiers = [goal.id, ...gaps.map((gap) => gap.resource), ...(loss ? [loss.id] : [])]
  return {
    kind: 'unwinnable',
    tool: loss || isOverMax || gaps.length === 0 ? 'system_design' : 'economy',
    problem,
    identifiers,
  }
}

export function unreachable(pack: Pack, scene: string, closest: State, visited: string[]): Finding {
  const doors = pack.bindings.filter((binding) => binding.goTo === scene)
  const reasons = [
    ...doors.map(({ object, action }) => {
      const { scene: home, visibleWhen } = pack.object.get(object)!
      const blocks = [
        ...(home && !visited.includes(home) ? [`is in "${home}", which wasn't reached either`] : []),
        ...visibleWhen
          .filter((need) => !holds(need, closest.values))
          .map((need) => `is hidden (${shortfall(need, closest)})`),
        ...(action ? [`does "${action}", which ${obstacleOf(closest, pack.action.get(action)!)}`] : []),
      ]
      return `Its door "${object}" ${blocks.join(' and ') || "can't be used before the game ends"}.`
    }),
    ...pack.triggers
      .filter(({ goTo }) => goTo === scene)
      .map(({ when }) => `Its trigger ${when.map((need) => shortfall(need, closest)).join('; ')}.`),
  ]
  return {
    kind: 'unreachableScene',
    tool: reasons.length > 0 ? 'layout' : 'scene_design',
    problem: `The scene "${scene}" was never reached. ${reasons.join(' ') || 'No binding or trigger leads to it: make it an exit of another scene.'}`,
    identifiers: [scene, ...new Set(doors.map((door) => door.object))],
  }
}

export function describe({ object, on, target }: Gesture): string {
  return on === 'drag'
    ? `dragging "${object}" to "${target}"`
    : `${on === 'click' ? 'clicking' : 'hovering over'} "${object}"`
}

/** What the player did along a line, counted: `3 x "plant", 1 x going to "cave"`. */
export function summaryOf(pack: Pack, line: Line): string {
  const counts = new Map<string, number>()
  for (let at = line; at.before; at = at.before) {
    const binding = typeof at.move === 'object' ? bindingFor(pack, at.before.state, at.move) : undefined
    const name = binding && (binding.action ? `"${binding.action}"` : `going to "${binding.goTo}"`)
    if (name) counts.set(name, (counts.get(name) ?? 0) + 1)
  }
  const done = [...counts].toReversed().map(([name, count]) => `${count} x ${name}`)
  return done.join(', ') || (movesOf(line).length > 0 ? 'only waiting' : 'no move at all')
}

export function valuesOf(pack: Pack, state: State): string {
  return pack.resources.map(({ id }) => `${id} ${state.values[id]}`).join(', ')
}

export function secondsOf(state: State): number {
  return Math.round(state.time / 100) / 10
}

/** Where a line ends up if the player does no more. */
export function idle(model: Model, from: Line): Line {
  let line = from
  for (let waits = 0; waits < 40 && line.state.phase !== 'end'; waits++)
    line = model.waits(line).at(-1) ?? line
  return line
}

function sourcesOf(pack: Pack, state: State, { resource, is, value }: Condition): string {
  const { max } = pack.resource.get(resource)!
  if (is === 'atLeast' && max != null && value > max) return `${resource} has a max of ${max}.`
  const verb = is === 'atLeast' ? 'raises' : 'lowers'
  const actions = pack.actions.filter((action) =>
    (is === 'atLeast' ? action.gains : action.costs).some((item) => item.resource === resource),
  )
  if (actions.length === 0) return `No action ${verb} ${resource}.`
  return actions
    .slice(0, 4)
    .map((action) => `"${action.id}" ${verb} ${resource} and ${obstacleOf(state, action, pack)}.`)
    .join(' ')
}

function obstacleOf(state: State, action: Action, pack?: Pack): string {
  if (usesLeft(state, action) <= 0) return `has used up its limit of ${action.limit}`
  const costs = totals(action.costs, state.values).map(({ resource, amount }) => ({
    resource,
    is: 'atLeast' as const,
    value: amount,
  }))
  const unmet = [...costs, ...action.requires].filter((need) => !holds(need, state.values))
  if (unmet.length > 0) return unmet.map((need) => shortfall(need, state)).join(' and ')

  const holders =
    pack?.bindings
      .filter((binding) => binding.action === action.id)
      .map((binding) => pack.object.get(binding.object)!) ?? []
  const hiding = holders.map((object) => object.visibleWhen.find((need) => !holds(need, state.values)))
  if (holders.length > 0 && hiding.every(Boolean))
    return `is on the hidden object "${holders[0].id}", which ${shortfall(hiding[0]!, state)}`
  return action.cooldownSeconds ? `can be done once in ${action.cooldownSeconds} s` : 'is affordable'
}

function needOf({ resource, is, value }: Condition): string {
  return `${resource} ${is === 'atLeast' ? 'at least' : 'at most'} ${value}`
}

function shortfall(need: Condition, state: State): string {
  return `needs ${needOf(need)}, has ${state.values[need.resource]}`
}
