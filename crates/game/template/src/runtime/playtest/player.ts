import type { Point } from '../rules/geometry'
import { answers, type Gesture } from '../rules/gestures'
import { copy, isRunning } from '../rules/state'
import type { Session } from '../session'
import { aim } from './aim'
import { describe, secondsOf } from './explain'
import { placeOf } from './layout'
import type { Line, Move } from './moves'
import { INPUT_MILLISECONDS, MOST_INPUTS, type Command, type Finding } from './protocol'
import { isReward } from './reward'

/** Where things are in the viewport. */
export interface Screen {
  place(point: Point): Point
  /** The button of the title screen, the dialogue or the end screen. */
  button(): Point | undefined
}

export type Commands<Result = void> = Generator<Command, Result>

/** The bot's hands and eyes: it makes moves in the real game, and notes what came of them. */
export class Player {
  inputs = 0
  firstRewardSeconds: number | null = null
  readonly visited = new Set<string>()
  readonly findings: Finding[] = []
  /** A screen won't close, so nothing more can be tried. */
  private isBlocked = false
  private readonly session: Session
  private readonly screen: Screen
  private readonly looks = new Set<string>()
  private accepted: Gesture[] = []
  private screensClosed = 0

  constructor(session: Session, screen: Screen) {
    this.session = session
    this.screen = screen
    session.listen((event) => {
      for (const scene of session.state.visited) this.visited.add(scene)
      if (event.type === 'accepted') this.accepted.push(event.gesture)
      if (event.type === 'began' || event.type === 'dismissed') this.screensClosed++
      if (
        event.type === 'changed' &&
        event.changes.some(({ resource, amount }) => amount > 0 && isReward(session.pack, resource))
      )
        this.firstRewardSeconds ??= secondsOf(session.state)
    })
  }

  get canPlay(): boolean {
    return !this.isBlocked && this.inputs < MOST_INPUTS
  }

  /** The real state, as the start of a search. */
  get here(): Line {
    return { state: copy(this.session.state), inputs: this.inputs }
  }

  *look(name: string): Commands {
    if (this.looks.has(name)) return
    this.looks.add(name)
    yield { do: 'look', name }
  }

  /** Clicks "start" or "again". */
  *begin(): Commands {
    yield* this.pressButton()
    yield* this.pass(0)
  }

  /** Returns whether the game answered. */
  *make(move: Move): Commands<boolean> {
    if (typeof move === 'number') {
      yield* this.pass(move)
      return true
    }
    const { pack, state } = this.session
    const spots = aim(pack, state, move)
    if (!spots)
      return this.unanswered(move, "can't be done: it is off the screen, or other controls cover it")

    const from = this.screen.place(spots.from)
    const to = spots.to && this.screen.place(spots.to)
    this.accepted = []
    // A hover alternates between two pixels, because a mouse that doesn't move sends nothing.
    if (move.on === 'hover') yield { do: 'hover', x: from.x + (this.inputs % 2), y: from.y }
    else yield to ? { do: 'drag', ...from, toX: to.x, toY: to.y } : { do: 'click', ...from }
    this.inputs++

    const isAnswered = this.accepted.some((gesture) => answers(gesture, move))
    if (!isAnswered)
      this.unanswered(
        move,
        `at ${Math.round(spots.from.x)},${Math.round(spots.from.y)} did nothing, though the rules allow it`,
      )
    yield* this.pass(INPUT_MILLISECONDS)
    return isAnswered
  }

  private *pass(milliseconds: number): Commands {
    const { session } = this
    const until = session.state.time + milliseconds
    for (;;) {
      while (session.state.steps.length > 0 && this.canPlay) yield* this.pressButton()
      if (!isRunning(session.state)) break
      yield* this.look(`scene_${session.state.scene}`)
      if (session.state.time >= until) return
      // In short steps, so that mechanics tick much as they do in play.
      session.advance(Math.min(100, until - session.state.time))
    }
    if (session.state.phase === 'end' && session.state.steps.length === 0) yield* this.look('end')
  }

  private *pressButton(): Commands {
    const before = this.screensClosed
    for (let tries = 0; tries < 2 && this.canPlay; tries++) {
      const point = this.screen.button()
      if (!point) break
      yield { do: 'click', ...point }
      this.inputs++
      if (this.screensClosed > before) return
    }
    if (!this.canPlay) return
    this.isBlocked = true
    const { phase, steps } = this.session.state
    const problem = `Clicking the ${steps.length > 0 ? 'dialogue' : `button of the ${phase} screen`} did nothing, so the playtest could not go on.`
    this.findings.push({ kind: 'noResponse', tool: 'layout', problem, identifiers: [] })
  }

  private unanswered(gesture: Gesture, what: string): false {
    const { pack, state } = this.session
    const identifiers = gesture.target ? [gesture.object, gesture.target] : [gesture.object]
    const places = identifiers.map((id) => placeOf(pack.object.get(id)!)).join(' and ')
    const problem = `In "${state.scene}", ${describe(gesture)} ${what}. Give ${places} a clear place on the screen.`
    this.findings.push({ kind: 'noResponse', tool: 'layout', problem, identifiers })
    return false
  }
}
