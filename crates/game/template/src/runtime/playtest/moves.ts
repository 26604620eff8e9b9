import type { Pack } from '../pack/types'
import { canDo, cooldownLeft } from '../rules/actions'
import { advance, nextMoment, periodOf } from '../rules/clock'
import { answers, bindingFor, handle, type Gesture } from '../rules/gestures'
import { begin, dismiss } from '../rules/progress'
import { copy, initialState, isRunning, type State } from '../rules/state'
import { INPUT_MILLISECONDS } from './protocol'

/** A gesture, or milliseconds of waiting. */
export type Move = Gesture | number

/** A state, and how it was reached. */
export interface Line {
  state: State
  inputs: number
  move?: Move
  before?: Line
}

const LONG_WAIT = 30_000

export function movesOf(line: Line): Move[] {
  const moves = []
  for (let at: Line | undefined = line; at?.move !== undefined; at = at.before) moves.push(at.move)
  return moves.toReversed()
}

/** The game as the bot imagines it: the real rules, played on copies of the state. */
export class Model {
  readonly pack: Pack
  gestures: Gesture[] = []
  /** Searches are bounded by this count and not by time, so that every machine finds the same line. */
  work = 0
  /** If nothing has changed after this long, nothing will. */
  private readonly patience: number

  constructor(pack: Pack) {
    this.pack = pack
    for (const binding of pack.bindings) {
      const { object, on, target, action, goTo } = binding
      if ((action || goTo) && !this.gestures.some((gesture) => answers(binding, gesture)))
        this.gestures.push(on === 'drag' ? { object, on, target } : { object, on })
    }
    const cooldowns = pack.actions.map((action) => (action.cooldownSeconds ?? 0) * 1000)
    this.patience = Math.max(0, ...pack.timers.map(periodOf)) + Math.max(0, ...cooldowns) + 1
  }

  opening(): Line {
    const line = { state: initialState(this.pack), inputs: 1 }
    begin(this.pack, line.state)
    this.pass(line, 0)
    return line
  }

  /** undefined if the move can't be made. */
  after(before: Line, move: Move): Line | undefined {
    const { pack } = this
    if (typeof move !== 'number' && !this.isOpen(before.state, move)) return undefined
    const line = { state: copy(before.state), inputs: before.inputs, move, before }
    if (typeof move === 'number') return this.pass(line, move)

    // The pointer can't press a thing without being over it first.
    if (move.on !== 'hover') handle(pack, line.state, { object: move.object, on: 'hover' })
    if (line.state.scene !== before.state.scene || !handle(pack, line.state, move)) return undefined
    line.inputs++
    return this.pass(line, INPUT_MILLISECONDS)
  }

  /** Every gesture that does something, a wait for the next change, and a wait for a new choice. */
  next(line: Line): Line[] {
    if (line.state.phase === 'end') return []
    const lines = this.gestures.flatMap((gesture) => this.after(line, gesture) ?? [])
    return [...lines, ...this.waits(line)]
  }

  waits(before: Line): Line[] {
    const from = before.state
    const closed = this.gestures.filter((gesture) => !this.isOpen(from, gesture))
    const line = { state: copy(from), inputs: before.inputs }
    const snapshot = () => ({
      state: copy(line.state),
      inputs: line.inputs,
      move: line.state.time - from.time,
      before,
    })
    const lines: Line[] = []
    const { state } = line

    while (state.time - from.time < (lines.length > 0 ? LONG_WAIT : this.patience)) {
      const moment = nextMoment(this.pack, state)
      if (moment === Infinity) break
      this.pass(line, moment - state.time)
      if (state.phase === 'end' || closed.some((gesture) => this.isOpen(state, gesture)))
        return [...lines, snapshot()]
      if (lines.length === 0 && this.differ(from, state)) lines.push(snapshot())
    }
    return lines.length > 0 && this.differ(lines[0].state, state) ? [...lines, snapshot()] : lines
  }

  /** Equal for states with the same future, give or take the phase of a timer that has nothing to do. */
  key(state: State): string {
    const { pack } = this
    let key = `${state.scene} ${state.triggered} ${state.triggers}`
    for (const { id } of pack.resources) key += ` ${state.values[id]}`
    for (const action of pack.actions) {
      if (action.limit != null) key += `#${state.uses[action.id]}`
      if (action.cooldownSeconds) key += `~${cooldownLeft(state, action)}`
    }
    for (const timer of pack.timers)
      if (canDo(state, pack.action.get(timer.action)!)) key += `@${state.time % periodOf(timer)}`
    return key
  }

  private isOpen(state: State, gesture: Gesture): boolean {
    const binding = bindingFor(this.pack, state, gesture)
    return Boolean(binding?.action || binding?.goTo)
  }

  private differ(a: State, b: State): boolean {
    return a.scene !== b.scene || this.pack.resources.some(({ id }) => a.values[id] !== b.values[id])
  }

  /** Lets time pass, clicking through any dialogue. */
  private pass(line: Line, milliseconds: number): Line {
    const { state } = line
    const until = state.time + milliseconds
    this.work++
    for (;;) {
      for (; state.steps.length > 0; line.inputs++) dismiss(state)
      if (!isRunning(state) || state.time >= until) return line
      advance(this.pack, state, until - state.time)
    }
  }
}
