export type Box = { left: number; right: number; top: number; bottom: number }

const MAX_COLUMN_BOW = 26
const LANES = 7
const LANE_PX = 3

const middle = ({ top, bottom }: Box) => (top + bottom) / 2
const isInLine = (one: Box, other: Box) => Math.abs(one.left - other.left) < 1

/** An SVG path from one of the boxes to another, which passes behind none of the rest. */
export function curve(from: Box, to: Box, boxes: Box[]) {
  if (isInLine(from, to)) return bow(from, to, boxes)
  const [start, end] = [middle(from), middle(to)]
  const between = boxes.filter(({ left, right }) => left > from.right && right < to.left)
  if (between.length === 0) return `M${from.right} ${start} ${bend(from.right, start, to.left, end)}`

  // Edges from one tool share a lane, so that they read as one bundle.
  const lane = ((boxes.indexOf(from) % LANES) - (LANES - 1) / 2) * LANE_PX
  const y = nearestGap((start + end) / 2, boxes) + lane
  const entry = Math.min(...between.map(({ left }) => left))
  const exit = Math.max(...between.map(({ right }) => right))
  return `M${from.right} ${start} ${bend(from.right, start, entry, y)} H${exit} ${bend(exit, y, to.left, end)}`
}

function bend(x1: number, y1: number, x2: number, y2: number) {
  const x = (x1 + x2) / 2
  return `C${x} ${y1} ${x} ${y2} ${x2} ${y2}`
}

/** Within a column, an edge bows out to the left: the longer, the further. */
function bow(from: Box, to: Box, boxes: Box[]) {
  const column = boxes.filter((box) => isInLine(box, from))
  const room = column.length === boxes.length ? from.left : MAX_COLUMN_BOW
  const share = Math.sqrt((column.indexOf(to) - column.indexOf(from)) / Math.max(column.length - 1, 3))
  // A cubic curve reaches three quarters of the way to its control points.
  const x = from.left - (room * share) / 0.75
  const start = middle(from) + 10
  return `M${from.left} ${start} C${x} ${start} ${x} ${middle(to)} ${to.left} ${middle(to)}`
}

/** Every column's boxes stand in the first one's rows, so its gaps run across the whole graph. */
function nearestGap(y: number, boxes: Box[]) {
  const rows = boxes.filter((box) => box.left === boxes[0]?.left)
  const gaps = rows.slice(1).map(({ top }, index) => (top + (rows[index]?.bottom ?? top)) / 2)
  return gaps.toSorted((one, other) => Math.abs(one - y) - Math.abs(other - y))[0] ?? y
}
