import type { Pack } from './pack/types'
import { addTo, perform } from './rules/actions'
import { advance } from './rules/clock'
import { handle, type Gesture } from './rules/gestures'
import { begin, dismiss, settle } from './rules/progress'
import { initialState, isRunning, type Emit, type GameEvent, type State } from './rules/state'

/** The game being played: the only place where its state changes, and where its events are heard. */
export class Session {
  readonly pack: Pack
  state: State
  private readonly listeners = new Set<Emit>()

  constructor(pack: Pack) {
    this.pack = pack
    this.state = initialState(pack)
  }

  listen(listener: Emit): () => void {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  begin() {
    this.state = initialState(this.pack)
    this.change((emit) => begin(this.pack, this.state, emit))
  }

  handle(gesture: Gesture) {
    this.change((emit) => handle(this.pack, this.state, gesture, emit))
  }

  dismiss() {
    this.change((emit) => dismiss(this.state, emit))
  }

  advance(milliseconds: number) {
    this.change((emit) => {
      const before = this.state.time
      advance(this.pack, this.state, milliseconds, emit)
      if (this.state.time > before) emit({ type: 'tick', seconds: (this.state.time - before) / 1000 })
    })
  }

  add(resource: string, amount: number) {
    if (!isRunning(this.state) || !Number.isFinite(amount)) return
    this.change((emit) => {
      const added = addTo(this.pack, this.state, resource, Math.round(amount))
      emit({ type: 'changed', changes: [{ resource, amount: added }] })
      settle(this.pack, this.state, emit)
    })
  }

  doAction(action: string): boolean {
    return this.change((emit) => {
      const isDone = isRunning(this.state) && perform(this.pack, this.state, action, emit)
      if (isDone) settle(this.pack, this.state, emit)
      return isDone
    })
  }

  // Listeners are told afterwards, so that they see a settled state and may change it again.
  private change<T>(rule: (emit: Emit) => T): T {
    const events: GameEvent[] = []
    const result = rule((event) => events.push(event))
    for (const event of events) for (const listener of this.listeners) listener(event)
    return result
  }
}
