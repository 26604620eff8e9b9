import type { Pack } from '../pack/types'
import { perform } from './actions'
import { settle } from './progress'
import { isRunning, type Emit, type State } from './state'

/** In milliseconds. The floor keeps a period of 0 from freezing the page. */
export function periodOf(timer: { everySeconds: number }): number {
  return Math.max(50, Math.round(timer.everySeconds * 1000))
}

/** The next time at which something may happen by itself. */
export function nextMoment(pack: Pack, state: State): number {
  let next = Infinity
  for (const timer of pack.timers) {
    const period = periodOf(timer)
    next = Math.min(next, (Math.floor(state.time / period) + 1) * period)
  }
  for (const { afterSeconds } of pack.sequences) {
    const time = Math.round((afterSeconds ?? 0) * 1000)
    if (time > state.time) next = Math.min(next, time)
  }
  for (const id in state.readyAt) if (state.readyAt[id] > state.time) next = Math.min(next, state.readyAt[id])
  return next
}

/** Goes from moment to moment, so one long step equals many short ones. Dialogue or the end stops it early. */
export function advance(pack: Pack, state: State, milliseconds: number, emit?: Emit) {
  const until = state.time + milliseconds
  while (isRunning(state) && state.time < until) {
    const next = nextMoment(pack, state)
    state.time = Math.min(next, until)
    if (next > until) return

    for (const timer of pack.timers)
      if (state.phase === 'play' && next % periodOf(timer) === 0 && perform(pack, state, timer.action, emit))
        settle(pack, state, emit)
    if (state.phase === 'play') settle(pack, state, emit)
  }
}
