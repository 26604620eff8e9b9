import type * as Phaser from 'phaser'

/** The default export of each file in src/mechanics. It is called each time a scene is built. */
export type Mechanic = (game: MechanicApi) => void

/** Listeners and game objects last as long as the scene. An id that the pack doesn't have throws. */
export interface MechanicApi {
  scene: Phaser.Scene
  sceneId: string
  width: number
  height: number
  get(resource: string): number
  /** The amount may be negative. The value stays between 0 and its max. */
  add(resource: string, amount: number): void
  /** Whether the rules allowed it. */
  doAction(action: string): boolean
  /** undefined if the object is in another scene. */
  object(id: string): Phaser.GameObjects.Container | undefined
  /** Adds one of the pack's images, centred, fitted into a square. */
  image(id: string, x: number, y: number, size: number): Phaser.GameObjects.Image
  /** A text's key, or the words themselves. */
  toast(text: string): void
  onAction(listener: (action: string) => void): void
  /** With the seconds of play since the last call. */
  onTick(listener: (seconds: number) => void): void
}
