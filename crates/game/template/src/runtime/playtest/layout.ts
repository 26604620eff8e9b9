import type { Condition, LayoutObject, Pack } from '../pack/types'
import { shareWithin } from '../rules/geometry'
import type { Finding } from './protocol'

/** Boxes are looser than the art in them, so a small overlap doesn't show. */
const TOLERATED_OVERLAP = 0.15
const TOLERATED_OUTSIDE = 0.05

/** What is wrong with the layout, whatever the player does. */
export function layoutFindings(pack: Pack): Finding[] {
  return [...offScreen(pack), ...overlaps(pack)]
}

export function placeOf({ id, x, y, width, height }: LayoutObject): string {
  return `"${id}" (${width}x${height}, centred at ${x},${y})`
}

function offScreen(pack: Pack): Finding[] {
  const { width, height } = pack
  const screen = { x: width / 2, y: height / 2, width, height }
  return pack.objects.flatMap((object) => {
    const outside = 1 - shareWithin(object, screen)
    // Scenery and panels may run off the edge on purpose.
    if (outside <= (matters(pack, object) ? TOLERATED_OUTSIDE : 0.75)) return []
    const [x, y] = [object.width / 2, object.height / 2]
    const problem =
      `${placeOf(object)} is ${percent(outside)} outside the ${width}x${height} screen. ` +
      `At that size its x must be from ${x} to ${width - x}, and its y from ${y} to ${height - y}.`
    return { kind: 'offScreen', tool: 'layout', problem, identifiers: [object.id] }
  })
}

function overlaps(pack: Pack): Finding[] {
  return pack.objects.flatMap((under, index) =>
    pack.objects.slice(index + 1).flatMap((over) => {
      if (!matters(pack, under) || !canMeet(pack, under, over)) return []
      const hidden = shareWithin(under, over)
      const areRivals = isPressable(pack, under) && isPressable(pack, over)
      const share = areRivals ? Math.max(hidden, shareWithin(over, under)) : hidden
      // Things may stand on a control, as a pot does on a stove, so long as they leave most of it in view.
      const mayCarry = !areRivals && (under.kind === 'sprite' || under.kind === 'panel')
      const isDressing =
        mayCarry && (under.kind === 'panel' || (over.kind === 'sprite' && !isPressable(pack, over)))
      if (isDressing || share <= (mayCarry ? 0.5 : TOLERATED_OVERLAP)) return []

      const across = Math.ceil((under.width + over.width) / 2)
      const down = Math.ceil((under.height + over.height) / 2)
      const problem =
        `${placeOf(over)} is drawn over ${placeOf(under)}, overlapping by ${percent(share)}, and both can be visible at once. ` +
        `Put their centres at least ${across} apart in x or ${down} in y, or give them visibleWhen conditions that exclude each other.`
      return { kind: 'overlap', tool: 'layout', problem, identifiers: [under.id, over.id] }
    }),
  )
}

/** Whether the player has to use it or read it. */
function matters(pack: Pack, object: LayoutObject): boolean {
  const isBound = pack.bindings.some(
    (binding) => binding.object === object.id || binding.target === object.id,
  )
  return isBound || (object.kind !== 'sprite' && object.kind !== 'panel')
}

function isPressable(pack: Pack, object: LayoutObject): boolean {
  return pack.bindingsOf
    .get(object.id)!
    .some((binding) => binding.on !== 'hover' || binding.action || binding.goTo)
}

function canMeet(pack: Pack, a: LayoutObject, b: LayoutObject): boolean {
  if (a.scene && b.scene && a.scene !== b.scene) return false
  const conditions = [...a.visibleWhen, ...b.visibleWhen]
  const bounds = (resource: string, is: Condition['is']) =>
    conditions
      .filter((condition) => condition.resource === resource && condition.is === is)
      .map(({ value }) => value)
  return conditions.every(({ resource }) => {
    const max = pack.resource.get(resource)!.max ?? Infinity
    return Math.max(0, ...bounds(resource, 'atLeast')) <= Math.min(max, ...bounds(resource, 'atMost'))
  })
}

function percent(share: number): string {
  return `${Math.round(share * 100)}%`
}
