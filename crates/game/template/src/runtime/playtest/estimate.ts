import type { Action, Binding, Condition, Pack } from '../pack/types'
import { canDo, total, usesLeft } from '../rules/actions'
import { periodOf } from '../rules/clock'
import { entry, type State } from '../rules/state'
import type { Model } from './moves'

/** The price of a need that nothing seems to meet. It is finite, so that partial progress still counts. */
const HOPELESS = 2000
const DEEPEST = 10
/** Past this many steps in one estimate, the first way found is taken instead of the cheapest. */
const THOROUGH_STEPS = 120

/** Resources by id, with `#action` for uses and `@scene` for scenes that are already paid for. */
type Stock = Record<string, number>

/** One means of getting an action done. */
interface Way {
  action: Action
  binding?: Binding
  everySeconds?: number
  /** The index of a triggered action. */
  triggered?: number
}

/**
 * Guesses the effort that is left, in inputs, by working back from what is wanted to what makes it.
 * It ignores order and danger: it only steers the search, which plays by the real rules.
 */
export class Estimator {
  private readonly model: Model
  private readonly pack: Pack
  /** How many inputs a second of waiting is worth. */
  private readonly haste: number
  /** By the resource that they raise, and that they lower. */
  private readonly raising = new Map<string, Way[]>()
  private readonly lowering = new Map<string, Way[]>()
  private readonly pursued: string[] = []
  private state!: State
  private steps = 0

  constructor(model: Model, haste: number) {
    const { pack } = model
    this.model = model
    this.pack = pack
    this.haste = haste
    const action = (id: string) => pack.action.get(id)!
    const ways: Way[] = [
      ...pack.bindings.flatMap((binding) =>
        binding.action ? { action: action(binding.action), binding } : [],
      ),
      ...pack.timers.map((timer) => ({ action: action(timer.action), everySeconds: timer.everySeconds })),
      ...pack.triggered.map((item, triggered) => ({ action: action(item.action), triggered })),
    ]
    for (const { id } of pack.resources) {
      this.raising.set(
        id,
        ways.filter((way) => way.action.gains.some((gain) => gain.resource === id)),
      )
      this.lowering.set(
        id,
        ways.filter((way) => way.action.costs.some((cost) => cost.resource === id)),
      )
    }
  }

  toMeet(state: State, conditions: Condition[]): number {
    const stock = this.open(state)
    let effort = 0
    for (const condition of conditions) {
      effort += this.meet(stock, [condition])
      // What a goal needs can't also be spent on its other conditions.
      if (condition.is === 'atLeast' && this.lowering.get(condition.resource)!.some((way) => way.binding))
        stock[condition.resource] = Math.max(0, stock[condition.resource] - condition.value)
    }
    return effort
  }

  toEnter(state: State, scene: string): number {
    return this.enter(this.open(state), scene)
  }

  private open(state: State): Stock {
    this.state = state
    this.steps = 0
    return { ...state.values }
  }

  private meet(stock: Stock, conditions: Condition[]): number {
    let effort = 0
    for (const { resource, is, value } of conditions)
      effort += this.bring(stock, resource, value, is === 'atLeast' ? 1 : -1)
    return effort
  }

  /** Raises or lowers a resource to a value, by the way that is cheapest for each unit, then the next. */
  private bring(stock: Stock, resource: string, value: number, sign: number): number {
    let gap = (value - stock[resource]) * sign
    if (gap <= 0) return 0
    const hopeless = () => HOPELESS * (1 + gap / (gap + 10))
    const need = sign > 0 ? resource : `-${resource}`
    if (this.pursued.includes(need) || this.pursued.length >= DEEPEST) return hopeless()

    this.pursued.push(need)
    let effort = 0
    let ways = (sign > 0 ? this.raising : this.lowering).get(resource)!
    while (gap > 0) {
      let best: { way: Way; stock: Stock; effort: number; units: number } | undefined
      for (const way of ways) {
        const trial = ways.length > 1 ? { ...stock } : stock
        const tried = this.repeat(trial, way, resource, gap, sign)
        if (tried && (!best || tried.effort / tried.units < best.effort / best.units))
          best = { way, stock: trial, ...tried }
        if (best && this.steps > THOROUGH_STEPS) break
      }
      if (!best) break
      Object.assign(stock, best.stock)
      effort += best.effort
      gap -= best.units
      ways = ways.filter((way) => way !== best.way)
    }
    this.pursued.pop()
    return gap > 0 ? effort + hopeless() : effort
  }

  private repeat(stock: Stock, way: Way, resource: string, gap: number, sign: number) {
    const { action, binding, everySeconds, triggered } = way
    this.steps++
    this.model.work += 0.5
    let left = usesLeft(this.state, action) - entry(stock, `#${action.id}`)
    if (triggered !== undefined) left = this.state.triggered.includes(triggered) ? 0 : Math.min(left, 1)
    if (left <= 0) return undefined

    let effort = 0
    const net = () => (total(action.gains, resource, stock) - total(action.costs, resource, stock)) * sign
    if (net() <= 0)
      for (const { per } of sign > 0 ? action.gains : action.costs)
        if (per) effort += this.bring(stock, per, 1, 1)
    const each = net()
    if (each <= 0) return undefined
    // A step of a chain, such as "from level 2 to 3", can't be repeated past its own condition.
    for (const { resource: id, is, value } of action.requires)
      if (id === resource && (is === 'atMost') === sign > 0)
        left = Math.min(left, Math.floor(((value - stock[id]) * sign) / each) + 1)
    if (left <= 0) return undefined

    const times = Math.min(left, Math.ceil(gap / each))
    if (binding) effort += this.reach(stock, binding)
    if (triggered !== undefined) effort += this.meet(stock, this.pack.triggered[triggered].when)
    effort += this.pay(stock, action, times, sign < 0 ? resource : undefined)
    const seconds = Math.max(everySeconds ?? (binding ? 0.5 : 0), action.cooldownSeconds ?? 0)
    effort += times * (seconds * this.haste + (binding ? 1 : 0))
    return { effort, units: Math.min(gap, times * each) }
  }

  private pay(stock: Stock, action: Action, times: number, draining?: string): number {
    let effort = this.meet(stock, action.requires)
    for (const { resource, amount, per } of action.costs) {
      // A price that rises with each purchase is taken at its average.
      const factor = per ? stock[per] + (total(action.gains, per, stock) * (times - 1)) / 2 : 1
      const price = amount * factor * times
      const returned = Math.min(price, total(action.gains, resource, stock) * times) * (1 - 1 / times)
      if (resource !== draining) effort += this.bring(stock, resource, price - returned, 1)
      stock[resource] = Math.max(-returned, stock[resource] - price)
    }
    for (const { resource, amount, per } of action.gains)
      stock[resource] += amount * (per ? stock[per] : 1) * times
    if (action.limit != null) stock[`#${action.id}`] = entry(stock, `#${action.id}`) + times
    return effort
  }

  private reach(stock: Stock, { object, target }: Binding): number {
    let effort = 0
    for (const id of target ? [object, target] : [object]) {
      const { scene, visibleWhen } = this.pack.object.get(id)!
      effort += this.meet(stock, visibleWhen) + (scene ? this.enter(stock, scene) : 0)
    }
    return effort
  }

  private enter(stock: Stock, scene: string): number {
    if (scene === this.state.scene) return 0
    const need = `@${scene}`
    if (stock[need]) return 0
    if (this.pursued.includes(need) || this.pursued.length >= DEEPEST) return HOPELESS

    this.pursued.push(need)
    let best = { effort: Infinity, stock }
    const consider = (cost: (trial: Stock) => number) => {
      if (best.effort < Infinity && this.steps > THOROUGH_STEPS) return
      this.steps++
      this.model.work += 0.5
      const trial = { ...stock }
      const effort = cost(trial)
      if (effort < best.effort) best = { effort, stock: trial }
    }
    for (const binding of this.pack.bindings) {
      if (binding.goTo !== scene) continue
      const toll = this.pack.action.get(binding.action ?? '')
      if (toll && usesLeft(this.state, toll) <= 0) continue
      consider((trial) => 1 + this.reach(trial, binding) + (toll ? this.pay(trial, toll, 1) : 0))
    }
    this.pack.triggers.forEach(({ goTo, when }, index) => {
      if (goTo === scene && !this.state.triggers.includes(index)) consider((trial) => this.meet(trial, when))
    })
    this.pursued.pop()
    Object.assign(stock, best.stock)[need] = 1
    return best.effort === Infinity ? HOPELESS : best.effort
  }
}

const FORESIGHT_MILLISECONDS = 8000

/** How near a loss is, if the timers go on as they are: 0 when it is far, and about 1 when it is at hand. */
export function danger(pack: Pack, state: State): number {
  let sum = 0
  for (const goal of pack.goals) {
    if (goal.outcome !== 'loss') continue
    let margin = -1
    for (const { resource, is, value } of goal.when) {
      let ahead = state.values[resource]
      for (const timer of pack.timers) {
        const action = pack.action.get(timer.action)!
        const change =
          total(action.gains, resource, state.values) - total(action.costs, resource, state.values)
        if (change !== 0 && canDo(state, action)) ahead += (change * FORESIGHT_MILLISECONDS) / periodOf(timer)
      }
      const { start, max } = pack.resource.get(resource)!
      const span = Math.max(1, is === 'atLeast' ? value : (max ?? start) - value)
      margin = Math.max(margin, (is === 'atLeast' ? value - ahead : ahead - value) / span)
    }
    sum += (1 - Math.min(1, margin)) ** 2
  }
  return sum
}
