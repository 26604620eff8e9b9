import * as Phaser from 'phaser'
import type { Binding } from '../pack/types'
import { numeral } from '../pack/words'
import { totals, usesLeft } from '../rules/actions'
import type { Point } from '../rules/geometry'
import { isVisible, type Gesture } from '../rules/gestures'
import { holds, type Change, type GameEvent } from '../rules/state'
import { drawChips, slab, type Chip } from './brush'
import { isShown } from './look'
import { SHORT } from './painters'
import type { Piece } from './piece'
import type { PlayScene } from './scene'
import { Sheet } from './sheet'

const { Between, Clamp, FloatBetween } = Phaser.Math
const MOST_AT_ONCE = 120

/** What passes: floating numbers, sparks, shakes and the thing being dragged. */
export class Feedback {
  private readonly scene: PlayScene
  private readonly layer: Phaser.GameObjects.Container
  private ghost?: { image: Phaser.GameObjects.Image; piece: Piece }

  constructor(scene: PlayScene) {
    this.scene = scene
    this.layer = scene.add.container().setDepth(1000)
  }

  hear(event: GameEvent) {
    const { page, session, cameras } = this.scene
    if (event.type === 'changed') this.changed(event.changes, event.gesture)
    if (event.type === 'accepted' && event.gesture.on !== 'hover') this.pieceOf(event.gesture)?.pop()
    if (event.type === 'refused') this.refused(event.gesture, event.binding)
    if (page.isCalm) return
    if (event.type === 'step' && event.step.kind === 'shake')
      cameras.main.shake(380, 0.008 / cameras.main.zoom ** 2)
    if (event.type === 'step' && event.step.kind === 'flash') cameras.main.flash(380)
    if (event.type === 'ended' && session.state.goal?.outcome === 'win') this.confetti()
  }

  /** Keeps a copy of the dragged thing under the pointer, and sends it home afterwards. */
  update() {
    const { pointer, pieces, add, tweens, page } = this.scene
    const piece = pointer.drag && pieces.get(pointer.drag.object.id)
    if (this.ghost && this.ghost.piece !== piece) {
      const { image, piece: home } = this.ghost
      const { x, y } = home.object
      const duration = page.isCalm ? 1 : 220
      tweens.add({
        targets: image,
        x,
        y,
        alpha: 0.2,
        duration,
        ease: 'Cubic.Out',
        onComplete: () => image.destroy(),
      })
      this.ghost = undefined
    }
    if (!piece || !pointer.drag) return
    const { texture, scale } = piece.body.image
    this.ghost ??= {
      piece,
      image: add
        .image(0, 0, texture)
        .setScale(scale * 1.08)
        .setAngle(-4)
        .setDepth(999),
    }
    this.ghost.image.setPosition(pointer.drag.at.x, pointer.drag.at.y)
  }

  clear() {
    this.scene.tweens.killTweensOf(this.layer.list)
    this.layer.removeAll(true)
  }

  private changed(all: Change[], gesture?: Gesture) {
    const { pack, state } = this.scene.session
    const changes = all.filter(({ resource, amount }) => amount !== 0 && isShown(pack, resource))
    for (const change of changes) {
      const gauges = [...this.scene.pieces.values()].filter(
        ({ object }) => object.resource === change.resource && isVisible(state, object),
      )
      // A clock that ticks down by one needs no fanfare.
      const isTick =
        !gesture && pack.resource.get(change.resource)!.kind === 'meter' && Math.abs(change.amount) === 1
      if (isTick) continue
      for (const gauge of gauges) gauge.pop()
      const place = gauges[0]?.object
      if (!gesture && place)
        this.float([chipOf(change)], { x: place.x, y: place.y + place.height / 2 + 40 }, 20)
    }

    const place = gesture && this.pieceOf(gesture)?.object
    if (!place || changes.length === 0) return
    const gainsFirst = changes.toSorted((a, b) => Math.sign(b.amount) - Math.sign(a.amount))
    this.float(
      gainsFirst.map(chipOf),
      { x: place.x + Between(-12, 12), y: place.y - place.height * 0.45 },
      30,
    )
    if (changes.some((change) => change.amount > 0)) this.sparks(place)
  }

  /** Shows what is lacking, as what the player has over what is needed. */
  private refused(gesture: Gesture, binding: Binding) {
    const { pack, state } = this.scene.session
    const piece = this.pieceOf(gesture)
    const action = pack.action.get(binding.action ?? '')
    piece?.shake()
    if (!piece || !action || usesLeft(state, action) <= 0) return

    const costs = totals(action.costs, state.values).map(({ resource, amount }) => ({
      resource,
      is: 'atLeast' as const,
      value: amount,
    }))
    const chips = [...costs, ...action.requires]
      .filter((need) => !holds(need, state.values) && isShown(pack, need.resource))
      .map(({ resource, is, value }) => ({
        image: `icon_${resource}`,
        text: `${numeral(state.values[resource])}${is === 'atLeast' ? '/' : ' > '}${numeral(value)}`,
        colour: SHORT,
      }))
    if (chips.length > 0)
      this.float(chips, { x: piece.object.x, y: piece.object.y - piece.object.height * 0.3 }, 26, true)
  }

  private pieceOf({ object, target }: Gesture): Piece | undefined {
    return this.scene.pieces.get(target ?? object)
  }

  private float(chips: Chip[], at: Point, height: number, isBacked = false) {
    const { session, art, colours, tweens, page } = this.scene
    if (this.layer.length > MOST_AT_ONCE) return
    const wanted = chips.reduce((sum, chip) => sum + height * (1.5 + chip.text.length * 0.5), 0)
    const box = { x: 0, y: 0, width: Math.min(session.pack.width - 24, wanted), height }
    const { image } = new Sheet(this.scene, box.width, height).draw(true, (brush) => {
      if (isBacked)
        slab(
          brush,
          { ...box, width: box.width + 12, height: height + 12 },
          height,
          `${colours.night}ee`,
          SHORT,
        )
      drawChips(brush, art, chips, box, { outline: colours.night })
    })
    const rise = page.isCalm ? 0 : height * 1.3
    const x = Clamp(at.x, box.width / 2 + 8, session.pack.width - box.width / 2 - 8)
    const y = Clamp(at.y, rise + height, session.pack.height - height)
    this.layer.add(image.setPosition(x, y))
    tweens.add({ targets: image, y: y - rise, duration: 900, ease: 'Cubic.Out' })
    tweens.add({
      targets: image,
      alpha: 0,
      delay: isBacked ? 1100 : 700,
      duration: 300,
      onComplete: () => image.destroy(),
    })
  }

  private sparks({ x, y }: Point) {
    const { add, tweens, page } = this.scene
    if (page.isCalm || this.layer.length > MOST_AT_ONCE) return
    for (let index = 0; index < 8; index++) {
      const angle = (index / 8) * Math.PI * 2 + FloatBetween(-0.3, 0.3)
      const distance = Between(45, 85)
      const spark = add.star(x, y, 4, 3, Between(7, 11), index % 2 ? 0xffffff : 0xffe08a)
      this.layer.addAt(spark, 0)
      const to = {
        x: x + Math.cos(angle) * distance,
        y: y + Math.sin(angle) * distance,
        scale: 0.1,
        angle: 120,
      }
      tweens.add({
        targets: spark,
        ...to,
        duration: 560,
        ease: 'Quad.Out',
        onComplete: () => spark.destroy(),
      })
    }
  }

  private confetti() {
    const { add, tweens, session } = this.scene
    const { width, height } = session.pack
    const colours = [0xffd24a, 0xff7a8a, 0x6fd6c4, 0x8fb4ff, 0xffffff]
    for (let index = 0; index < 80; index++) {
      const scrap = add.rectangle(Between(0, width), -20, 8, 14, colours[index % colours.length])
      this.layer.add(scrap)
      const to = { x: scrap.x + Between(-90, 90), y: height + 20, angle: Between(-720, 720) }
      tweens.add({
        targets: scrap,
        ...to,
        delay: Between(0, 1600),
        duration: Between(1800, 3200),
        onComplete: () => scrap.destroy(),
      })
    }
  }
}

function chipOf({ resource, amount }: Change): Chip {
  const isGain = amount > 0
  return {
    image: `icon_${resource}`,
    text: `${isGain ? '+' : '−'}${numeral(Math.abs(amount))}`,
    colour: isGain ? '#ffffff' : SHORT,
  }
}
