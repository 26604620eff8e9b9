import type { LayoutObject, Pack } from '../pack/types'
import { numeral, words } from '../pack/words'
import { cooldownLeft, totals, usesLeft } from '../rules/actions'
import { canTake, nearest } from '../rules/gestures'
import type { State } from '../rules/state'

/** What an object shows in a state, however it is drawn. */
export interface Look {
  text: string
  icon?: string
  /** Its resource's value, in words. */
  value: string
  /** How full a bar is, from 0 to 1. */
  share: number
  costs: { resource: string; amount: number; isShort: boolean }[]
  isDimmed: boolean
  /** Its action has reached its limit. */
  isUsedUp: boolean
}

export function lookOf(pack: Pack, state: State, object: LayoutObject): Look {
  const { values } = state
  const resource = pack.resource.get(object.resource ?? '')
  const isGauge = object.kind === 'counter' || object.kind === 'bar'
  const action = actionOf(pack, state, object)
  const isUsedUp = action !== undefined && usesLeft(state, action) <= 0
  // A hint can always be shown, so it says nothing about whether the object is of use.
  const uses = pack.bindingsOf.get(object.id)!.filter((b) => b.action || b.goTo || b.event)

  const look: Look = {
    text: words(pack, values, object.text),
    icon: object.image ?? undefined,
    value: resource ? numeral(values[resource.id]) : '',
    share: resource?.max ? values[resource.id] / resource.max : 0,
    costs: totals(action && !isUsedUp ? action.costs : [], values)
      .filter((cost) => cost.amount > 0 && isShown(pack, cost.resource))
      .map((cost) => ({ ...cost, isShort: values[cost.resource] < cost.amount })),
    isDimmed: !isGauge && uses.length > 0 && !uses.some((binding) => canTake(pack, state, binding)),
    isUsedUp,
  }
  if (isGauge && resource) {
    if (isShown(pack, resource.id)) look.icon ??= `icon_${resource.id}`
    look.text ||= words(pack, values, `resource.${resource.id}`)
    if (object.kind === 'bar' && resource.max) look.value += `/${numeral(resource.max)}`
    if (pack.text.get(object.text ?? '')?.includes(`{${resource.id}}`)) look.value = ''
  }
  return look
}

/** The share of its cooldown that an object still has to wait, from 0 to 1. */
export function waitOf(pack: Pack, state: State, object: LayoutObject): number {
  const action = actionOf(pack, state, object)
  if (!action?.cooldownSeconds || usesLeft(state, action) <= 0) return 0
  return cooldownLeft(state, action) / (action.cooldownSeconds * 1000)
}

export function isShown(pack: Pack, resource: string): boolean {
  return pack.resource.get(resource)!.kind !== 'flag'
}

function actionOf(pack: Pack, state: State, object: LayoutObject) {
  return pack.action.get(nearest(pack, state, pack.bindingsOf.get(object.id)!)?.action ?? '')
}
