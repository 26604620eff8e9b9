import type { State } from '../rules/state'
import type { Session } from '../session'
import { idle, secondsOf, unreachable, unwinnable } from './explain'
import { layoutFindings } from './layout'
import { Model, movesOf, type Line, type Move } from './moves'
import { Player, type Commands, type Screen } from './player'
import type { Finding, Report } from './protocol'
import { slowReward } from './reward'
import { entering, FULL_BUDGET, search, winning, type Aim } from './search'
import { deadEnds } from './traps'

const MOST_REPLANS = 12
/** How much of a line that doesn't win is played, to see that the controls work. */
const SAMPLE_MOVES = 16

/** Plays a game from its title screen, and returns what it found. */
export function playtest(session: Session, screen: Screen): Commands<Report> {
  return new Bot(session, screen).run()
}

class Bot {
  private readonly session: Session
  private readonly model: Model
  private readonly player: Player
  private replans = 0

  constructor(session: Session, screen: Screen) {
    this.session = session
    this.model = new Model(session.pack)
    this.player = new Player(session, screen)
  }

  // The long searches have commands between them, so that no one call takes long.
  *run(): Commands<Report> {
    const { model, player, session } = this
    const win = search(model, model.opening(), winning(model))
    yield* player.look('title')
    const traps = win.isFound ? deadEnds(model, win.line) : []
    yield* player.begin()

    if (win.isFound) yield* this.follow(movesOf(this.grandTour(win.line)), winning(model))
    else yield* this.sample(win.line)
    const isWon = session.state.goal?.outcome === 'win'
    const seconds = secondsOf(session.state)
    const { firstRewardSeconds } = player
    const findings = [...layoutFindings(session.pack), ...traps, ...slowReward(model, firstRewardSeconds)]
    if (!isWon && !win.isFound) findings.push(unwinnable(model, win.line))
    if (!isWon && win.isFound) findings.push(this.thwarted(win.line))

    findings.push(...(yield* this.visitTheRest()), ...player.findings)
    return {
      isWon,
      seconds,
      inputs: player.inputs,
      firstRewardSeconds,
      scenes: [...player.visited],
      findings,
    }
  }

  private missing(state: State): string[] {
    const ids = this.session.pack.scenes.map(({ id }) => id)
    return ids.filter((id) => !this.player.visited.has(id) && !state.visited.includes(id))
  }

  /** A win that passes through more scenes than the direct one, if there is one. */
  private grandTour(direct: Line): Line {
    const { model } = this
    const stops: Line[] = []
    let line = model.opening()
    while (this.missing(direct.state).some((id) => !line.state.visited.includes(id))) {
      const leg = search(model, line, entering(this.missing(line.state)), FULL_BUDGET / 6)
      if (!leg.isFound) break
      line = leg.line
      stops.unshift(line)
    }
    for (const stop of stops.slice(0, 2)) {
      const rest = search(model, stop, winning(model), FULL_BUDGET / 3)
      if (rest.isFound && rest.line.state.visited.length > direct.state.visited.length) return rest.line
    }
    return direct
  }

  private *sample(closest: Line): Commands {
    yield* this.follow(movesOf(closest).slice(0, SAMPLE_MOVES))
    yield* this.explore()
    yield* this.finish()
  }

  /** Makes the moves. With an aim, it plans again whenever the game has gone another way than they need. */
  private *follow(planned: Move[], aim?: Aim): Commands {
    const { model, player, session } = this
    let moves = planned
    while (moves.length > 0 && player.canPlay && session.state.phase === 'play') {
      const [move, ...rest] = moves
      const expected = model.after(player.here, move)
      if (expected && !(yield* player.make(move)))
        model.gestures = model.gestures.filter((gesture) => gesture !== move)
      moves = rest
      if (expected && model.key(expected.state) === model.key(session.state)) continue
      if (!aim || aim.isMet(session.state)) return
      if (this.leadsTo(moves, aim)) continue
      if (this.replans++ >= MOST_REPLANS) return
      const again = search(model, player.here, aim)
      moves = again.isFound ? movesOf(again.line) : []
    }
  }

  private leadsTo(moves: Move[], aim: Aim): boolean {
    let line: Line | undefined = this.player.here
    for (const move of moves) {
      line =
        typeof move === 'number' || this.model.gestures.includes(move)
          ? this.model.after(line, move)
          : undefined
      if (!line) return false
      if (aim.isMet(line.state)) return true
    }
    return false
  }

  /** Goes to each new scene that can be reached in this game. */
  private *explore(): Commands {
    for (let missing = this.missing(this.session.state); missing.length > 0;) {
      const aim = entering(missing)
      const leg = search(this.model, this.player.here, aim, FULL_BUDGET / 3)
      if (leg.isFound) yield* this.follow(movesOf(leg.line), aim)
      if (!aim.isMet(this.session.state)) return
      missing = this.missing(this.session.state)
    }
  }

  /** Waits for the game to end, if it will. */
  private *finish(): Commands {
    const line = idle(this.model, this.player.here)
    if (line.state.phase === 'end') yield* this.follow(movesOf(line))
  }

  /** Plays again for the scenes that the first game missed, and reports those that no game reaches. */
  private *visitTheRest(): Commands<Finding[]> {
    const { model, player, session } = this
    // Only the design is judged here: a control that didn't answer has its own finding.
    const ideal = new Model(session.pack)
    let missing = this.missing(session.state)
    while (missing.length > 0) {
      const leg = search(ideal, ideal.opening(), entering(missing), FULL_BUDGET / 2)
      if (!leg.isFound)
        return missing.map((id) => unreachable(session.pack, id, leg.line.state, [...player.visited]))

      if (session.state.phase === 'play') yield* this.finish()
      if (session.state.phase === 'play') {
        const win = search(model, player.here, winning(model), FULL_BUDGET / 6)
        if (win.isFound) yield* this.follow(movesOf(win.line))
      }
      if (session.state.phase === 'end' && player.canPlay) {
        yield* player.begin()
        yield* this.explore()
      }
      missing = missing.filter((id) => !player.visited.has(id) && !leg.line.state.visited.includes(id))
    }
    return []
  }

  /** The rules allow a win, but the real game didn't. */
  private thwarted(win: Line): Finding {
    const identifiers = [...new Set(this.player.findings.flatMap((finding) => finding.identifiers))]
    const isLayout = this.player.findings.length > 0
    const cause = isLayout
      ? `its controls didn't answer (${identifiers.join(', ') || 'a screen'})`
      : 'a mechanic kept changing the resources'
    const problem = `The rules allow a win in ${win.inputs} inputs and ${secondsOf(win.state)} s, but the bot couldn't play it, because ${cause}.`
    return { kind: 'unwinnable', tool: isLayout ? 'layout' : 'system_design', problem, identifiers }
  }
}
