import * as Phaser from 'phaser'
import type { Box, LayoutObject } from '../pack/types'
import { shareWithin } from '../rules/geometry'
import { bindingFor, isVisible } from '../rules/gestures'
import { isRunning } from '../rules/state'
import { fitted, type Brush } from './brush'
import { lookOf, waitOf } from './look'
import { paintBadge, paintCaption, painters, paintHalo, paintWait } from './painters'
import type { PlayScene } from './scene'
import { Sheet } from './sheet'

const CAPTION_HEIGHT = 38
const WAIT_STEPS = 24

/** One object of the layout, on screen. It reads the state each frame, so it can't fall out of step. */
export class Piece {
  readonly object: LayoutObject
  /** The object itself. */
  readonly root: Phaser.GameObjects.Container
  /** Its caption, badge and marks, which stay unlit and upright. */
  readonly trim: Phaser.GameObjects.Container
  readonly body: Sheet
  private readonly scene: PlayScene
  private readonly pose: Phaser.GameObjects.Container
  private readonly trimmings = new Map<string, Sheet>()
  private readonly box: Box
  private readonly isOnPanel: boolean
  private readonly headroom: number
  /** Each runs down from 1 to 0. */
  private bounce = 0
  private wobble = 0
  private beckon = 0
  private presence: number
  private zoom = 1
  private share?: number

  /** `neighbours` are all the scene's objects, in the order of drawing. */
  constructor(scene: PlayScene, object: LayoutObject, neighbours: LayoutObject[]) {
    this.scene = scene
    this.object = object
    this.box = { x: 0, y: 0, width: Math.max(1, object.width), height: Math.max(1, object.height) }
    if (object.kind === 'sprite') this.box = fitted(scene.art.get(object.image!)!, this.box)
    this.body = new Sheet(scene, object.width, object.height)
    this.pose = scene.add.container(0, 0, [this.body.image])
    this.root = scene.add.container(object.x, object.y, [this.pose])
    this.trim = scene.add.container(object.x, object.y)
    this.presence = Number(isVisible(scene.session.state, object))

    const index = neighbours.indexOf(object)
    this.isOnPanel = neighbours
      .slice(0, index)
      .some((o) => o.kind === 'panel' && shareWithin(object, o) > 0.85)
    const tops = neighbours
      .slice(index + 1)
      .filter((o) => shareWithin(o, object) > 0.5)
      .map((o) => o.y - o.height / 2)
    this.headroom =
      tops.length > 0 ? Math.min(48, Math.min(...tops) - object.y + object.height / 2) : object.height
  }

  pop() {
    this.bounce = 1
  }

  shake() {
    this.wobble = 1
  }

  /** Shows for a moment that something can be dropped here. */
  invite() {
    this.beckon = 1
  }

  update(seconds: number, elapsed: number) {
    const { state } = this.scene.session
    const isCalm = this.scene.page.isCalm
    const ease = (from: number, to: number, rate: number) =>
      isCalm || Math.abs(to - from) < 0.004 ? to : to + (from - to) * Math.exp(-rate * elapsed)
    this.bounce = isCalm ? 0 : Math.max(0, this.bounce - elapsed * 3.2)
    this.wobble = isCalm ? 0 : Math.max(0, this.wobble - elapsed * 2.6)
    this.beckon = Math.max(0, this.beckon - elapsed * 0.8)
    this.presence = ease(this.presence, Number(isVisible(state, this.object)), 16)
    this.root.setVisible(this.presence > 0)
    this.trim.setVisible(this.presence > 0).setAlpha(this.presence)
    if (this.presence === 0) return

    const { hovered, pressed, drag } = this.scene.pointer
    const isAimedAt = drag ? drag.target === this.object : hovered === this.object && isRunning(state)
    const reach = Math.min(0.06, 10 / Math.max(this.box.width, this.box.height))
    this.zoom = ease(this.zoom, pressed === this.object && !drag ? 1 - reach : isAimedAt ? 1 + reach : 1, 22)
    const squash = Math.sin(this.bounce * Math.PI * 2) * this.bounce * reach * 2.4
    const scale = this.zoom * (0.7 + 0.3 * this.presence)
    this.pose.setScale(scale * (1 - squash), scale * (1 + squash))
    this.pose.setPosition(Math.sin(this.wobble * 22) * this.wobble * 8, 0)
    this.pose.setAlpha(this.presence * (drag?.object === this.object ? 0.35 : 1))
    if (!isCalm) this.move(seconds + this.object.x * 0.013)
    this.paint(ease)
  }

  private move(time: number) {
    const { pose } = this
    const { motion } = this.object
    if (motion === 'bob') pose.y = Math.sin(time * 2.2) * 4
    if (motion === 'pulse')
      pose.setScale(
        pose.scaleX * (1 + Math.sin(time * 3.4) * 0.035),
        pose.scaleY * (1 + Math.sin(time * 3.4) * 0.035),
      )
    if (motion === 'sway') pose.rotation = Math.sin(time * 1.7) * 0.06
    if (motion === 'spin') pose.rotation = time * 0.7
  }

  private paint(ease: (from: number, to: number, rate: number) => number) {
    const { object, box, isOnPanel, headroom } = this
    const { session, colours, art, pointer } = this.scene
    const { pack, state } = session
    const look = lookOf(pack, state, object)
    this.share = ease(this.share ?? look.share, look.share, 10)
    look.share = object.kind === 'bar' ? this.share : 0
    const isSprite = object.kind === 'sprite'
    this.body.draw(isSprite ? look.isDimmed : look, (brush) =>
      painters[object.kind]({ brush, box, look, colours, art, isOnPanel, headroom }),
    )

    const dropped = pointer.drag && { object: pointer.drag.object.id, on: 'drag' as const, target: object.id }
    const isTarget =
      this.beckon > 0 || (dropped !== undefined && bindingFor(pack, state, dropped) !== undefined)
    const halo = { ...box, width: box.width + 10, height: box.height + 10 }
    this.show('halo', halo, isTarget, (brush) => paintHalo(brush, halo, colours))

    const caption = this.kept(
      {
        x: 0,
        y: (box.height + CAPTION_HEIGHT) / 2,
        width: Math.max(130, box.width + 20),
        height: CAPTION_HEIGHT,
      },
      40,
      6,
    )
    this.show('caption', caption, isSprite && look.text, (brush) =>
      paintCaption(brush, { ...caption, x: 0, y: 0 }, look.text, colours, isOnPanel),
    )
    const corner = (side: number) =>
      this.kept({ x: side * (box.width / 2 - 8), y: 8 - box.height / 2, width: 60, height: 28 }, 18, 15)
    const hasBadge = isSprite || object.kind === 'button'
    this.show('badge', corner(1), hasBadge && look.value, (brush) => paintBadge(brush, look.value, colours))
    const wait = Math.ceil(waitOf(pack, state, object) * WAIT_STEPS) / WAIT_STEPS
    this.show('wait', corner(-1), wait, (brush) => paintWait(brush, wait, colours))
  }

  /** Moves a trimming's centre to that far within the screen. */
  private kept(box: Box, across: number, down: number): Box {
    const { width, height } = this.scene.session.pack
    const { x, y } = this.object
    const { Clamp } = Phaser.Math
    return {
      ...box,
      x: Clamp(x + box.x, across, width - across) - x,
      y: Clamp(y + box.y, down, height - down) - y,
    }
  }

  /** A trimming is made when it is first needed, and hidden while its `look` is falsy. */
  private show(name: string, box: Box, look: unknown, paint: (brush: Brush) => void) {
    let sheet = this.trimmings.get(name)
    if (look && !sheet) {
      sheet = new Sheet(this.scene, box.width, box.height)
      this.trim.add(sheet.image.setPosition(box.x, box.y))
      this.trimmings.set(name, sheet)
    }
    sheet?.image.setVisible(Boolean(look))
    if (look) sheet?.draw(look, paint)
  }
}
