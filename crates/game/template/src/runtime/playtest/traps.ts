import { bindingFor } from '../rules/gestures'
import { secondsOf, summaryOf, valuesOf } from './explain'
import type { Line, Model } from './moves'
import type { Finding } from './protocol'
import { entering, FULL_BUDGET, search, winning } from './search'

const RANDOM_PLAYERS = 24
const MOVES_EACH = 120
/** A state with more futures than this is taken to be alive. */
const MOST_FUTURES = 250

/** Ways for a player to get stuck in a game that can be won. */
export function deadEnds(model: Model, win: Line): Finding[] {
  const closed = closedScenes(model, win)
  const trap = firstTrap(model)
  if (!trap || closed.some(({ identifiers }) => identifiers.includes(trap.state.scene))) return closed

  const { pack } = model
  const { state, move, before } = trap
  const binding = typeof move === 'object' ? bindingFor(pack, before!.state, move) : undefined
  const cause = binding?.action ?? binding?.object
  const problem =
    `After ${summaryOf(pack, trap)} (${secondsOf(state)} s), the player is in "${state.scene}" with ${valuesOf(pack, state)}, ` +
    `and the game can no longer be won or lost. The step that closed it was ${cause ? `"${cause}"` : 'waiting'}. ` +
    (binding?.goTo
      ? 'Give that scene a way back, or gate its entrance.'
      : 'Add a free source of what ran out, or a loss goal for that state.')
  const identifiers = cause ? [cause, state.scene] : [state.scene]
  return [
    ...closed,
    { kind: 'deadEnd', tool: binding?.goTo ? 'scene_design' : 'economy', problem, identifiers },
  ]
}

function closedScenes(model: Model, win: Line): Finding[] {
  const { pack } = model
  const hasExit = (scene: string) =>
    pack.triggers.some(({ goTo }) => goTo && goTo !== scene) ||
    pack.bindings.some(
      ({ goTo, object }) => goTo && goTo !== scene && (pack.object.get(object)!.scene ?? scene) === scene,
    )
  const suspects = pack.scenes.filter(({ id }) => id !== win.state.scene && !hasExit(id))
  const budget = FULL_BUDGET / 3 / Math.max(1, suspects.length)

  return suspects.flatMap(({ id }) => {
    const entry = search(model, model.opening(), entering([id]), budget)
    // A scene that only shows an ending needs no way out.
    if (
      !entry.isFound ||
      entry.line.state.phase === 'end' ||
      search(model, entry.line, winning(model), budget).isFound
    )
      return []
    const problem =
      `The scene "${id}" has no way out, and a player who enters it with ${valuesOf(pack, entry.line.state)} can't win there. ` +
      `Give it an exit back to "${entry.line.before?.state.scene ?? pack.startScene}".`
    return { kind: 'deadEnd', tool: 'scene_design', problem, identifiers: [id] }
  })
}

/** Lets careless players loose: one who favours each gesture, and some who play at random. */
function firstTrap(model: Model): Line | undefined {
  const end = model.work + FULL_BUDGET / 2
  let seed = 1
  const random = (below: number) => (seed = (seed * 48271) % 2147483647) % below
  const favourites = [...model.gestures, ...Array<undefined>(RANDOM_PLAYERS)]
  let shortest: Line | undefined

  for (const favourite of favourites) {
    if (model.work > end) break
    const path = [model.opening()]
    while (path.length < MOVES_EACH) {
      const choices = model.next(path.at(-1)!)
      if (choices.length === 0) break
      path.push(choices.find(({ move }) => move === favourite) ?? choices[random(choices.length)])
    }
    if (!isDead(model, path.at(-1)!)) continue

    // Once dead, always dead, so the fatal step can be found by halving.
    let [alive, dead] = [0, path.length - 1]
    while (dead - alive > 1) {
      const middle = (alive + dead) >> 1
      if (isDead(model, path[middle])) dead = middle
      else alive = middle
    }
    if (!shortest || path[dead].inputs < shortest.inputs) shortest = path[dead]
  }
  return shortest
}

/** Whether all its futures have been tried, and none of them ends the game. */
function isDead(model: Model, from: Line): boolean {
  const futures = new Map([[model.key(from.state), from]])
  for (const line of futures.values()) {
    if (line.state.phase === 'end' || futures.size > MOST_FUTURES) return false
    for (const next of model.next(line)) {
      const key = model.key(next.state)
      if (!futures.has(key)) futures.set(key, next)
    }
  }
  return true
}
