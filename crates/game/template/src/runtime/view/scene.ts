import * as Phaser from 'phaser'
import type { Art } from '../pack/load'
import type { LayoutObject } from '../pack/types'
import type { Page } from '../page/page'
import { shareWithin } from '../rules/geometry'
import type { Emit } from '../rules/state'
import type { Session } from '../session'
import { illuminate, type Atmosphere } from './atmosphere'
import { channels, coloursOf, type Colours } from './colours'
import { Feedback } from './feedback'
import { runMechanics } from './mechanics'
import { Piece } from './piece'
import type { Pointer } from './pointer'

/** Shows whichever scene of the pack the player is in. It is started again for each. */
export class PlayScene extends Phaser.Scene {
  readonly session: Session
  readonly page: Page
  readonly art: Art
  readonly colours: Colours
  readonly pointer: Pointer
  readonly pieces = new Map<string, Piece>()
  feedback!: Feedback
  private atmosphere?: Atmosphere

  constructor(session: Session, page: Page, art: Art, pointer: Pointer) {
    super('play')
    this.session = session
    this.page = page
    this.art = art
    this.pointer = pointer
    this.colours = coloursOf(session.pack.theme)
  }

  create({ isArrival }: { isArrival?: boolean }) {
    const { pack, state } = this.session
    const camera = this.cameras.main.setOrigin(0, 0).setZoom(this.scale.width / pack.width)
    const world = this.add.layer()
    world.add(this.background())
    this.atmosphere = illuminate(world, pack, state.scene)
    this.placeObjects(world, this.add.layer().setVisible(state.phase !== 'title'))

    this.feedback = new Feedback(this)
    this.listen((event) => this.feedback.hear(event))
    this.pointer.onNudge = ({ id }) => {
      this.pieces.get(id)?.pop()
      for (const { target } of pack.bindingsOf.get(id)!) this.pieces.get(target ?? '')?.invite()
    }
    if (state.phase !== 'title') runMechanics(this)

    const [red, green, blue] = channels(this.colours.night).map((value) => value * 255)
    if (isArrival && !this.page.isCalm) camera.fadeIn(420, red, green, blue)
  }

  override update(time: number, delta: number) {
    if (this.atmosphere && !this.page.isCalm) this.atmosphere.uniforms.time = time / 1000
    for (const piece of this.pieces.values()) piece.update(time / 1000, delta / 1000)
    this.feedback.update()
  }

  /** Hears the game's events for as long as this scene is shown. */
  listen(listener: Emit) {
    this.events.once(Phaser.Scenes.Events.SHUTDOWN, this.session.listen(listener))
  }

  private background(): Phaser.GameObjects.Image {
    const { pack, state } = this.session
    const id = pack.scenes.find((scene) => scene.id === state.scene)!.background
    const key = `background.${id}`
    const { source, x, y, w, h } = this.art.get(id)!
    if (!this.textures.exists(key)) this.textures.addImage(key, source)!.add('art', 0, x, y, w, h)
    return this.add.image(0, 0, key, 'art').setOrigin(0).setDisplaySize(pack.width, pack.height)
  }

  /** Sprites are scene art, and lit, unless they lie on the interface, as the goods of a shop panel do. */
  private placeObjects(world: Phaser.GameObjects.Layer, face: Phaser.GameObjects.Layer) {
    const { pack, state } = this.session
    const objects = pack.objects.filter((object) => (object.scene ?? state.scene) === state.scene)
    const unlit: LayoutObject[] = []
    this.pieces.clear()
    for (const object of objects) {
      const piece = new Piece(this, object, objects)
      const isLit = object.kind === 'sprite' && !unlit.some((under) => shareWithin(object, under) > 0.25)
      if (isLit) world.add(piece.root)
      else {
        face.add(piece.root)
        unlit.push(object)
      }
      face.add(piece.trim)
      this.pieces.set(object.id, piece)
    }
  }
}
