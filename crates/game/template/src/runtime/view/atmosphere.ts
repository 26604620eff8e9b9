import * as Phaser from 'phaser'
import type { Lighting, Pack } from '../pack/types'
import source from './atmosphere.frag?raw'
import { channels } from './colours'

const NODE = 'Atmosphere'
const MOST_LIGHTS = 8
/** However dark the ambient colour, the player must see what to click. */
const DIMMEST = 0.4

export class Atmosphere extends Phaser.Filters.Controller {
  readonly uniforms: Record<string, number | number[]>

  constructor(camera: Phaser.Cameras.Scene2D.Camera, { width, height }: Pack, lighting: Lighting) {
    super(camera, NODE)
    const ambient = channels(lighting.ambient)
    const lift = Math.max(0, DIMMEST - (ambient[0] + ambient[1] + ambient[2]) / 3)
    const lights = lighting.lights.filter((light) => light.radius > 0).slice(0, MOST_LIGHTS)
    const padded = (values: number[]) =>
      Array.from({ length: MOST_LIGHTS * 3 }, (_, index) => values[index] ?? 0)
    this.uniforms = {
      size: [width, height],
      time: 0,
      ambient: ambient.map((value) => value + lift),
      'lightPlaces[0]': padded(
        lights.flatMap(({ x, y, radius }) => [x * width, y * height, radius * Math.max(width, height)]),
      ),
      'lightColours[0]': padded(
        lights.flatMap(({ color, intensity }) =>
          channels(color).map((value) => value * Math.max(0, intensity)),
        ),
      ),
      // One program serves every scene, so each strength must be set even when it is off.
      vignette: 0,
      bloom: 0,
      pixelate: 0,
      sepia: 0,
      scanlines: 0,
      ripple: 0,
    }
    for (const { kind, strength } of lighting.effects) this.uniforms[kind] = Phaser.Math.Clamp(strength, 0, 1)
  }
}

class AtmosphereNode extends Phaser.Renderer.WebGL.RenderNodes.BaseFilterShader {
  constructor(manager: Phaser.Renderer.WebGL.RenderNodes.RenderNodeManager) {
    super(NODE, manager, undefined, source.replaceAll('MOST_LIGHTS', String(MOST_LIGHTS)))
  }

  override setupUniforms(controller: Phaser.Filters.Controller) {
    for (const [name, value] of Object.entries((controller as Atmosphere).uniforms))
      this.programManager.setUniform(name, value)
  }
}

/** Lights a layer. Without WebGL it is left as it is. */
export function illuminate(
  layer: Phaser.GameObjects.Layer,
  pack: Pack,
  scene: string,
): Atmosphere | undefined {
  const { renderer } = layer.scene
  const lighting = pack.lighting.find((entry) => entry.scene === scene)
  if (!lighting || !(renderer instanceof Phaser.Renderer.WebGL.WebGLRenderer)) return undefined
  if (!renderer.renderNodes.hasNode(NODE)) renderer.renderNodes.addNodeConstructor(NODE, AtmosphereNode)

  layer.enableFilters()
  const atmosphere = new Atmosphere(layer.filterCamera, pack, lighting)
  layer.filters!.external.add(atmosphere)
  return atmosphere
}
