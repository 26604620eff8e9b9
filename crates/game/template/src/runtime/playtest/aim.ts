import type { LayoutObject, Pack } from '../pack/types'
import { controlAt, targetAt, type Point } from '../rules/geometry'
import type { Gesture } from '../rules/gestures'
import type { State } from '../rules/state'

/** Shares of an object's size from its centre, the nearest first. */
const OFFSETS = [0, -0.2, 0.2, -0.4, 0.4]
  .flatMap((x, _, all) => all.map((y) => ({ x, y })))
  .toSorted((a, b) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y))
/** A drag that is shorter would be taken for a click. */
const SHORTEST_DRAG = 16

/** Where to press and release, in the game's pixels. undefined if no part of the object can be got at. */
export function aim(pack: Pack, state: State, gesture: Gesture): { from: Point; to?: Point } | undefined {
  const object = pack.object.get(gesture.object)!
  const from = spotOn(pack, object, (point) => controlAt(pack, state, point) === object)
  if (!from || gesture.on !== 'drag') return from && { from }

  const target = pack.object.get(gesture.target!)!
  const isFar = (point: Point) => Math.hypot(point.x - from.x, point.y - from.y) >= SHORTEST_DRAG
  const to = spotOn(
    pack,
    target,
    (point) => isFar(point) && targetAt(pack, state, object.id, point) === target,
  )
  return to && { from, to }
}

function spotOn(pack: Pack, object: LayoutObject, suits: (point: Point) => boolean): Point | undefined {
  // With a margin, since the mouse lands on whole pixels of the window.
  const around = ({ x, y }: Point) => [-3, 3].flatMap((dx) => [-3, 3].map((dy) => ({ x: x + dx, y: y + dy })))
  const isOnScreen = ({ x, y }: Point) => x >= 0 && y >= 0 && x <= pack.width && y <= pack.height
  const spots = OFFSETS.map(({ x, y }) => ({
    x: object.x + x * object.width,
    y: object.y + y * object.height,
  }))
  const isGood = (point: Point) => isOnScreen(point) && suits(point)
  return spots.find((spot) => isGood(spot) && around(spot).every(isGood)) ?? spots.find(isGood)
}
