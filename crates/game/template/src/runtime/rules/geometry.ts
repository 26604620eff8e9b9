import type { Box, LayoutObject, Pack } from '../pack/types'
import { answers, isVisible } from './gestures'
import type { State } from './state'

export interface Point {
  x: number
  y: number
}

export function contains(box: Box, { x, y }: Point): boolean {
  return Math.abs(x - box.x) <= box.width / 2 && Math.abs(y - box.y) <= box.height / 2
}

/** The share of `box` that lies within `other`, from 0 to 1. */
export function shareWithin(box: Box, other: Box): number {
  const along = (a: number, aSize: number, b: number, bSize: number) =>
    Math.max(0, Math.min(a + aSize / 2, b + bSize / 2) - Math.max(a - aSize / 2, b - bSize / 2))
  const area = along(box.x, box.width, other.x, other.width) * along(box.y, box.height, other.y, other.height)
  return area / Math.max(1, box.width * box.height)
}

/** What the pointer is on. An object without bindings lets it through, and one that can be pressed comes first. */
export function controlAt(pack: Pack, state: State, point: Point): LayoutObject | undefined {
  const under = pack.objects.filter((object) => contains(object, point) && isVisible(state, object))
  const bindings = (object: LayoutObject) => pack.bindingsOf.get(object.id)!
  return (
    under.findLast((object) => bindings(object).some((binding) => binding.on !== 'hover')) ??
    under.findLast((object) => bindings(object).length > 0)
  )
}

/** What a dragged object would be dropped on. */
export function targetAt(pack: Pack, state: State, object: string, point: Point): LayoutObject | undefined {
  return pack.objects.findLast(
    (target) =>
      contains(target, point) &&
      isVisible(state, target) &&
      pack.bindings.some((binding) => answers(binding, { object, on: 'drag', target: target.id })),
  )
}
