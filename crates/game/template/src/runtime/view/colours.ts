import type { Theme } from '../pack/types'

export interface Colours extends Theme {
  /** A panel's border. */
  edge: string
  /** The side of a raised button. */
  lip: string
  /** Nearly black, with a trace of the theme. */
  night: string
}

export function coloursOf({ panel, text, accent, onAccent }: Theme): Colours {
  return {
    panel,
    accent,
    text: readable(text, panel),
    onAccent: readable(onAccent, accent),
    edge: mix(panel, accent, 0.45),
    lip: mix(accent, '#000000', 0.35),
    night: mix(luminance(panel) < luminance(text) ? panel : text, '#0b0a10', 0.7),
  }
}

/** Red, green and blue, from 0 to 1. */
export function channels(colour: string): number[] {
  return [1, 3, 5].map((start) => parseInt(colour.slice(start, start + 2), 16) / 255)
}

export function mix(from: string, to: string, share: number): string {
  const ends = channels(to)
  const bytes = channels(from).map((value, index) =>
    Math.round((value + (ends[index] - value) * share) * 255),
  )
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`
}

export function contrast(a: string, b: string): number {
  const ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05)
  return Math.max(ratio, 1 / ratio)
}

/** The colour itself, or the nearest shade of it that WCAG counts as readable on that ground. */
function readable(colour: string, ground: string): string {
  const extreme = contrast('#000000', ground) > contrast('#ffffff', ground) ? '#000000' : '#ffffff'
  for (let share = 0; share < 1; share += 0.1) {
    const shade = mix(colour, extreme, share)
    if (contrast(shade, ground) >= 4.5) return shade
  }
  return extreme
}

function luminance(colour: string): number {
  const [r, g, b] = channels(colour).map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
  return 0.2126 * r + 0.7152 * g + 0.0722 * b
}
