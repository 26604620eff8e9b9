import type { Art } from '../pack/load'
import type { Box } from '../pack/types'
import { fit, LINE_HEIGHT, type Fitted } from './fit'

export type Brush = CanvasRenderingContext2D

const FAMILY = "ui-rounded, Nunito, Inter, 'Segoe UI', system-ui, sans-serif"
const font = (size: number) => `700 ${size}px ${FAMILY}`

export function inset(box: Box, x: number, y = x): Box {
  return { ...box, width: Math.max(1, box.width - 2 * x), height: Math.max(1, box.height - 2 * y) }
}

/** Cuts a box into a left part of that width, and the rest. */
export function splitLeft(box: Box, width: number): [Box, Box] {
  return [
    { ...box, x: box.x - (box.width - width) / 2, width },
    { ...box, x: box.x + width / 2, width: box.width - width },
  ]
}

export function splitTop(box: Box, height: number): [Box, Box] {
  return [
    { ...box, y: box.y - (box.height - height) / 2, height },
    { ...box, y: box.y + height / 2, height: box.height - height },
  ]
}

export function trace(brush: Brush, { x, y, width, height }: Box, radius: number) {
  brush.beginPath()
  brush.roundRect(x - width / 2, y - height / 2, width, height, Math.max(0, radius))
}

export function slab(brush: Brush, box: Box, radius: number, fill: string | CanvasGradient, edge?: string) {
  trace(brush, box, radius)
  brush.fillStyle = fill
  brush.fill()
  if (!edge) return
  brush.save()
  brush.shadowColor = 'transparent'
  trace(brush, inset(box, 1), radius - 1)
  brush.strokeStyle = edge
  brush.lineWidth = 2
  brush.stroke()
  brush.restore()
}

export function shadowed(brush: Brush, draw: () => void, colour = '#00000055', blur = 7, drop = 3) {
  // Shadows ignore the canvas's transform.
  const scale = brush.getTransform().a
  brush.save()
  brush.shadowColor = colour
  brush.shadowBlur = blur * scale
  brush.shadowOffsetY = drop * scale
  draw()
  brush.restore()
}

export function gradient(brush: Brush, box: Box, top: string, bottom: string): CanvasGradient {
  const fill = brush.createLinearGradient(0, box.y - box.height / 2, 0, box.y + box.height / 2)
  fill.addColorStop(0, top)
  fill.addColorStop(1, bottom)
  return fill
}

/** The part of a box that an image fills when it keeps its proportions. */
export function fitted({ w, h }: { w: number; h: number }, box: Box): Box {
  const scale = Math.min(box.width / w, box.height / h)
  return { ...box, width: w * scale, height: h * scale }
}

export function drawArt(brush: Brush, art: Art, id: string, box: Box) {
  const frame = art.get(id)
  if (!frame) return
  const { width, height } = fitted(frame, box)
  brush.imageSmoothingQuality = 'high'
  brush.drawImage(
    frame.source,
    frame.x,
    frame.y,
    frame.w,
    frame.h,
    box.x - width / 2,
    box.y - height / 2,
    width,
    height,
  )
}

export function fitText(brush: Brush, text: string, box: Box, largest: number): Fitted {
  brush.font = font(20)
  return fit(text, box.width, box.height, largest, (line) => brush.measureText(line).width / 20)
}

export interface Ink {
  size: number
  colour: string
  align?: 'left' | 'right'
  outline?: string
}

export function write(brush: Brush, text: string, box: Box, { size: largest, colour, align, outline }: Ink) {
  const { lines, size } = fitText(brush, text, box, largest)
  const x = box.x + (align ? (align === 'left' ? -box.width : box.width) / 2 : 0)
  brush.font = font(size)
  brush.textAlign = align ?? 'center'
  brush.fillStyle = colour
  brush.lineJoin = 'round'
  lines.forEach((line, index) => {
    // Placed by the baseline, as "middle" differs from font to font.
    const y = box.y + (index - (lines.length - 1) / 2) * size * LINE_HEIGHT + size * 0.36
    if (outline) {
      brush.strokeStyle = outline
      brush.lineWidth = size * 0.24
      brush.strokeText(line, x, y)
    }
    brush.fillText(line, x, y)
  })
}

export interface Chip {
  image: string
  text: string
  colour: string
}

/** A centred row of icons with numbers, shrunk to fit. `backing` draws behind it, once its size is known. */
export function drawChips(
  brush: Brush,
  art: Art,
  chips: Chip[],
  box: Box,
  style: { outline?: string; backing?: (row: Box) => void },
) {
  brush.font = font(20)
  const widths = chips.map((chip) => (brush.measureText(chip.text).width / 20) * 0.76 + 0.1)
  const units = widths.reduce((sum, width) => sum + width + 1.35, -0.25)
  const height = Math.min(box.height, box.width / units)
  style.backing?.({ ...box, width: units * height, height })

  let left = box.x - (units * height) / 2
  chips.forEach(({ image, text, colour }, index) => {
    const width = widths[index] * height
    drawArt(brush, art, image, { x: left + height / 2, y: box.y, width: height, height })
    const place = { x: left + height * 1.1 + width / 2, y: box.y, width: width + 8, height: height + 8 }
    write(brush, text, place, { size: height * 0.76, colour, outline: style.outline })
    left += width + height * 1.35
  })
}
