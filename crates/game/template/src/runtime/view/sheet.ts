import type * as Phaser from 'phaser'
import type { Brush } from './brush'

/** Room around the drawing, for its shadow. */
const MARGIN = 16
const LARGEST_SIDE = 4096
let count = 0

/**
 * An image drawn with the 2D canvas, at the screen's density and with (0, 0) at its centre.
 * That gives soft shadows and smooth edges, and looks the same with and without WebGL.
 */
export class Sheet {
  readonly image: Phaser.GameObjects.Image
  private readonly texture: Phaser.Textures.CanvasTexture
  private readonly density: number
  private drawn?: string

  constructor(scene: Phaser.Scene, width: number, height: number) {
    const sides = [width, height].map((side) => Math.max(0, side) + 2 * MARGIN)
    this.density = Math.min(scene.cameras.main.zoom, LARGEST_SIDE / Math.max(...sides))
    const [across, down] = sides.map((side) => 2 * Math.ceil((side * this.density) / 2))
    this.texture = scene.textures.createCanvas(`sheet.${count++}`, across, down)!
    this.image = scene.add.image(0, 0, this.texture).setScale(1 / this.density)
    const { textures } = scene
    this.image.once('destroy', () => textures.remove(this.texture))
  }

  /** Draws again only if `look`, which must hold all that the drawing depends on, has changed. */
  draw(look: unknown, paint: (brush: Brush) => void): this {
    const key = JSON.stringify(look)
    if (key === this.drawn) return this
    this.drawn = key
    const { context, width, height } = this.texture
    context.clearRect(0, 0, width, height)
    context.save()
    context.setTransform(this.density, 0, 0, this.density, width / 2, height / 2)
    paint(context)
    context.restore()
    this.texture.refresh()
    return this
  }
}
