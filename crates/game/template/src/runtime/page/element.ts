import type { Art } from '../pack/load'
import { drawArt } from '../view/brush'

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag)
  node.className = className
  node.append(...children)
  return node
}

/** One of the pack's images, as decoration. `size` is in device pixels; the stylesheet sets the size on the page. */
export function picture(art: Art, id: string, size: number): HTMLElement {
  const canvas = element('canvas', '')
  canvas.width = canvas.height = size
  drawArt(canvas.getContext('2d')!, art, id, { x: size / 2, y: size / 2, width: size, height: size })
  const image = element('img', 'picture')
  image.alt = ''
  image.draggable = false
  image.src = canvas.toDataURL()
  return image
}

const SPEAKER = 'M11 5 6 9H3v6h3l5 4z'
const GLYPHS = {
  sound: `${SPEAKER}M15.5 8.5a5 5 0 0 1 0 7M18.5 5.5a9 9 0 0 1 0 13`,
  muted: `${SPEAKER}M16 9l6 6M22 9l-6 6`,
  win: 'M12 2.5l2.9 6 6.6.9-4.8 4.6 1.2 6.5-5.9-3.1-5.9 3.1 1.2-6.5-4.8-4.6 6.6-.9z',
  loss: 'M12 20.5C6 16 2.5 13 2.5 8.8A5 5 0 0 1 12 6.5a5 5 0 0 1 9.5 2.3c0 4.2-3.5 7.2-9.5 11.7zM12 6.5l-2 4 4 2.5-2 3.5',
}

export function glyph(name: keyof typeof GLYPHS): HTMLElement {
  const node = element('span', `glyph ${name}`)
  node.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${GLYPHS[name]}"/></svg>`
  return node
}
