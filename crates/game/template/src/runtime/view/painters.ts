import type { Art } from '../pack/load'
import type { Box, LayoutObject } from '../pack/types'
import { numeral } from '../pack/words'
import {
  drawArt,
  drawChips,
  fitText,
  gradient,
  inset,
  shadowed,
  slab,
  splitLeft,
  splitTop,
  trace,
  write,
  type Brush,
} from './brush'
import { mix, type Colours } from './colours'
import type { Look } from './look'

export interface Job {
  brush: Brush
  box: Box
  look: Look
  colours: Colours
  art: Art
  /** It lies on a panel, and so needs no backing of its own. */
  isOnPanel: boolean
  /** For a panel: the height that is free at its top, above what lies on it. */
  headroom: number
}

export const SHORT = '#ff9d94'

export const painters: Record<LayoutObject['kind'], (job: Job) => void> = {
  sprite,
  button,
  counter,
  bar,
  label,
  panel,
}

function sprite({ brush, box, look, art }: Job) {
  shadowed(brush, () => drawArt(brush, art, look.icon!, box), '#00000040', 6, 3)
  if (look.isDimmed) veil(brush, box, '#3a3a4a4d')
}

function button({ brush, box, look, colours, art }: Job) {
  const lip = Math.min(5, box.height * 0.09)
  const radius = Math.min(16, box.height * 0.32, box.width * 0.32)
  const [face] = splitTop(box, box.height - lip)
  const fill = look.isDimmed ? mix(colours.panel, colours.text, 0.16) : colours.accent
  const ink = look.isDimmed ? mix(colours.text, fill, 0.15) : colours.onAccent
  shadowed(brush, () => slab(brush, box, radius, mix(fill, '#000000', 0.35)))
  slab(brush, face, radius, gradient(brush, face, mix(fill, '#ffffff', look.isDimmed ? 0.04 : 0.2), fill))

  let room = inset(face, Math.min(10, box.width * 0.07), Math.min(5, box.height * 0.06))
  const hasPrice = look.costs.length > 0
  const isUpright = room.height > room.width * 0.7
  let icon = room
  if (look.icon && look.text)
    [icon, room] = isUpright
      ? splitTop(room, room.height * 0.48)
      : splitLeft(room, Math.min(room.height + 4, room.width * 0.28))

  if (hasPrice || look.isUsedUp) {
    let price: Box
    if (room.height >= 38 || isUpright)
      [room, price] = splitTop(room, room.height - Math.min(24, room.height * 0.44))
    else
      [room, price] = splitLeft(room, room.width * Math.max(0.45, 1 - 0.3 * Math.max(1, look.costs.length)))
    if (!look.text) icon = room
    if (look.isUsedUp) write(brush, '✓', price, { size: 20, colour: ink })
    else drawPrice(brush, art, look, price, colours)
  }
  if (look.icon) drawArt(brush, art, look.icon, inset(icon, 2))
  write(brush, look.text, inset(room, 4, 0), {
    size: Math.min(20, Math.max(16, room.height * 0.56)),
    colour: ink,
  })
}

function drawPrice(brush: Brush, art: Art, look: Look, box: Box, colours: Colours) {
  const chips = look.costs.map(({ resource, amount, isShort }) => ({
    image: `icon_${resource}`,
    text: numeral(amount),
    colour: isShort ? SHORT : '#ffffff',
  }))
  const backing = (row: Box) => slab(brush, inset(row, -6, -1.5), row.height, `${colours.night}c0`)
  drawChips(brush, art, chips, { ...inset(box, 6), height: Math.min(20, box.height - 3) }, { backing })
}

function counter(job: Job) {
  const { brush, box, look, colours, art } = job
  plate(job, box, Math.min(22, box.height / 2))
  let room = inset(box, Math.min(8, box.width * 0.05), 3)
  if (look.icon) {
    const [icon, rest] = splitLeft(room, Math.min(room.height, room.width * 0.36, 56))
    drawArt(brush, art, look.icon, inset(icon, 1))
    room = rest
  }
  room = inset(room, 4, 0)
  const ink = { size: Math.min(26, room.height * 0.66), colour: colours.text }
  if (!look.value) return write(brush, look.text, room, ink)

  // The icon names it well enough where its name would be too small to read.
  const number = Math.max(ink.size * 0.8, fitText(brush, look.value, room, ink.size).width + 1)
  const [name, value] = splitLeft(room, room.width - number)
  const size = Math.min(15, ink.size * 0.8)
  if (fitText(brush, look.text, inset(name, 1, 0), size).size < 10 && look.icon)
    return write(brush, look.value, room, ink)
  write(brush, look.text, inset(name, 1, 0), {
    size,
    colour: mix(colours.text, colours.panel, 0.15),
    align: 'left',
  })
  write(brush, look.value, value, { ...ink, align: 'right' })
}

function bar(job: Job) {
  const { brush, box, look, colours, art } = job
  const isUpright = box.height > box.width * 1.5
  const thickness = Math.min(box.width, box.height)
  const radius = Math.min(22, thickness / 2)
  plate(job, box, radius)
  let track = inset(box, Math.min(5, thickness * 0.13))
  if (look.icon) {
    const [icon, rest] = (isUpright ? splitTop : splitLeft)(track, Math.min(thickness, 48))
    drawArt(brush, art, look.icon, icon)
    track = rest
  }
  slab(brush, track, radius, mix(colours.night, colours.panel, 0.22))

  const filled = isUpright
    ? splitTop(track, track.height * (1 - look.share))[1]
    : splitLeft(track, track.width * look.share)[0]
  const text = isUpright ? look.value.split('/')[0] : `${look.text} ${look.value}`.trim()
  const room = inset(track, isUpright ? 0 : 6, isUpright ? 0 : -3)
  const size = Math.min(16, thickness * 0.62)
  write(brush, text, room, { size, colour: '#ffffff' })

  // The words are written again over the filled part, in the colour that reads there.
  brush.save()
  trace(brush, track, radius)
  brush.clip()
  slab(brush, filled, 0, gradient(brush, track, mix(colours.accent, '#ffffff', 0.2), colours.accent))
  brush.clip()
  write(brush, text, room, { size, colour: colours.onAccent })
  brush.restore()
}

function label({ brush, box, look, colours, isOnPanel }: Job) {
  const room = isOnPanel ? box : inset(box, Math.min(10, box.width * 0.05), 2)
  const size = Math.min(30, Math.max(15, box.height * 0.5))
  if (!isOnPanel && look.text) {
    const { width, height } = fitText(brush, look.text, room, size)
    const backing = {
      ...box,
      width: Math.min(box.width, width + 28),
      height: Math.min(box.height, height + 14),
    }
    shadowed(brush, () => slab(brush, backing, 14, `${colours.panel}e8`))
  }
  write(brush, look.text, room, { size, colour: colours.text })
}

function panel({ brush, box, look, colours, headroom }: Job) {
  const fill = gradient(brush, box, `${mix(colours.panel, '#ffffff', 0.05)}f5`, `${colours.panel}f0`)
  shadowed(
    brush,
    () => slab(brush, box, Math.min(18, box.height / 3), fill, colours.edge),
    '#00000055',
    10,
    4,
  )
  const [heading] = splitTop(box, headroom)
  if (headroom >= 16)
    write(brush, look.text, inset(heading, 12, headroom * 0.12), { size: 19, colour: colours.text })
}

function plate({ brush, colours, isOnPanel }: Job, box: Box, radius: number) {
  if (isOnPanel) slab(brush, box, radius, mix(colours.panel, colours.text, 0.09))
  else shadowed(brush, () => slab(brush, box, radius, `${colours.panel}f5`, colours.edge))
}

/** Tints what has been drawn, and nothing around it. */
function veil(brush: Brush, box: Box, colour: string) {
  brush.globalCompositeOperation = 'source-atop'
  slab(brush, box, 0, colour)
}

/** The words under a sprite. They hang from the top of the box. */
export function paintCaption(brush: Brush, box: Box, text: string, colours: Colours, isOnPanel: boolean) {
  const { width, height, size } = fitText(brush, text, inset(box, 9, 2), 14)
  const [pill] = splitTop({ ...box, width: width + 18 }, height + 6)
  if (!isOnPanel) shadowed(brush, () => slab(brush, pill, 11, `${colours.panel}ee`), '#00000044', 4, 2)
  write(brush, text, inset(pill, 8, 2), { size, colour: colours.text })
}

export function paintBadge(brush: Brush, value: string, colours: Colours) {
  const box = { x: 0, y: 0, width: Math.max(28, 14 + value.length * 10), height: 28 }
  shadowed(brush, () => slab(brush, box, 14, colours.accent, '#ffffff'), '#00000055', 4, 2)
  write(brush, value, inset(box, 3), { size: 16, colour: colours.onAccent })
}

export function paintWait(brush: Brush, share: number, colours: Colours) {
  slab(brush, { x: 0, y: 0, width: 28, height: 28 }, 14, `${colours.night}d8`, '#ffffff')
  brush.beginPath()
  brush.moveTo(0, 0)
  brush.arc(0, 0, 9, Math.PI * (1.5 - 2 * share), Math.PI * 1.5)
  brush.fillStyle = '#ffffff'
  brush.fill()
}

/** Marks where a dragged thing can go. */
export function paintHalo(brush: Brush, box: Box, colours: Colours) {
  slab(brush, box, 18, '#ffffff26')
  brush.setLineDash([11, 8])
  brush.lineCap = 'round'
  brush.lineWidth = 3.5
  brush.strokeStyle = '#ffffff'
  shadowed(brush, () => brush.stroke(), colours.accent, 9, 0)
}
