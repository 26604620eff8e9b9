import type { State } from '../rules/state'
import { danger, Estimator } from './estimate'
import type { Line, Model } from './moves'
import { MOST_INPUTS } from './protocol'

export interface Aim {
  isMet(state: State): boolean
  effort(estimator: Estimator, state: State): number
}

export interface Result {
  isFound: boolean
  /** The line that meets the aim, or else the one that came closest. */
  line: Line
}

interface Style {
  width: number
  /** What a second is worth, in inputs. */
  haste: number
  /** What being about to lose is worth, in inputs. */
  caution: number
}

/** Tried in turn: a brisk player, a patient one, a careful one, and then each with more in mind at once. */
const STYLES: Style[] = [
  { width: 8, haste: 0.6, caution: 4 },
  { width: 5, haste: 0.03, caution: 20 },
  { width: 5, haste: 0.6, caution: 400 },
  { width: 8, haste: 6, caution: 60 },
  { width: 40, haste: 0.3, caution: 60 },
  { width: 200, haste: 0.6, caution: 10 },
]
const MOST_MOVES = 1200
const GREED = 1.5

export const FULL_BUDGET = 900_000

export function winning(model: Model): Aim {
  const goals = model.pack.goals.filter((goal) => goal.outcome === 'win')
  return {
    isMet: (state) => state.goal?.outcome === 'win',
    effort: (estimator, state) => Math.min(1e9, ...goals.map((goal) => estimator.toMeet(state, goal.when))),
  }
}

/** Any one of the scenes. */
export function entering(scenes: string[]): Aim {
  return {
    isMet: (state) => scenes.some((scene) => state.visited.includes(scene)),
    effort: (estimator, state) => Math.min(...scenes.map((scene) => estimator.toEnter(state, scene))),
  }
}

export function search(model: Model, from: Line, aim: Aim, budget = FULL_BUDGET): Result {
  if (aim.isMet(from.state)) return { isFound: true, line: from }
  const end = model.work + budget
  const judge = new Estimator(model, STYLES[0].haste)
  let closest = { line: from, effort: aim.effort(judge, from.state) }

  for (const style of STYLES) {
    // No one style may use it all: the next may suit the game better.
    const result = beam(model, from, aim, style, Math.min(end, model.work + budget / 3))
    if (result.isFound) return result
    const effort = aim.effort(judge, result.line.state)
    if (effort < closest.effort || closest.line === from) closest = { line: result.line, effort }
    if (model.work >= end) break
  }
  return { isFound: false, line: closest.line }
}

interface Candidate {
  line: Line
  key: string
  score: number
}

function beam(model: Model, from: Line, aim: Aim, { width, haste, caution }: Style, end: number): Result {
  const estimator = new Estimator(model, haste)
  const spent = (line: Line) => line.inputs + (line.state.time / 1000) * haste
  const seen = new Set([model.key(from.state)])
  let closest = { line: from, effort: Infinity }
  let lines = [from]

  for (let depth = 0; depth < MOST_MOVES && lines.length > 0 && model.work < end; depth++) {
    const next = lines.flatMap((line) => model.next(line)).filter((line) => line.inputs <= MOST_INPUTS)
    const candidates = new Map<string, Candidate>()
    for (const line of next.toSorted((a, b) => spent(a) - spent(b))) {
      if (aim.isMet(line.state)) return { isFound: true, line }
      const key = model.key(line.state)
      if (seen.has(key) || candidates.has(key)) continue
      const effort = aim.effort(estimator, line.state)
      if (effort < closest.effort) closest = { line, effort }
      if (line.state.phase === 'end') continue
      candidates.set(key, {
        line,
        key,
        score: spent(line) + GREED * effort + caution * danger(model.pack, line.state),
      })
    }
    const kept = select(model, [...candidates.values()], width)
    for (const { key } of kept) seen.add(key)
    lines = kept.map(({ line }) => line)
  }
  return { isFound: false, line: closest.line }
}

/** The best, and the best with the most of each resource and in each scene: the estimate can't see every use. */
function select(model: Model, candidates: Candidate[], width: number): Candidate[] {
  const ranked = candidates.toSorted((a, b) => a.score - b.score)
  if (ranked.length <= width) return ranked
  const kept = new Set(ranked.slice(0, width))
  for (const { id } of model.pack.resources)
    kept.add(
      ranked.reduce((best, other) =>
        other.line.state.values[id] > best.line.state.values[id] ? other : best,
      ),
    )
  for (const { id } of model.pack.scenes)
    kept.add(ranked.find(({ line }) => line.state.scene === id) ?? ranked[0])
  return [...kept]
}
