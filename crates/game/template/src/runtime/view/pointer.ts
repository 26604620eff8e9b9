import type { Input, LayoutObject } from '../pack/types'
import type { Page } from '../page/page'
import { controlAt, targetAt, type Point } from '../rules/geometry'
import { bindingFor, isVisible } from '../rules/gestures'
import { isRunning } from '../rules/state'
import type { Session } from '../session'

/** In the game's pixels. A press that moves less than this is a click. */
const SLOP = 10
/** A hover's action is done again this often while the pointer keeps moving, like stroking a cat. */
const RUB_MILLISECONDS = 500

/** Turns pointer events into gestures. It doesn't wait for frames, so a slow screen loses no input. */
export class Pointer {
  hovered?: LayoutObject
  pressed?: LayoutObject
  drag?: { object: LayoutObject; at: Point; target?: LayoutObject }
  /** Told of a click on something that can only be dragged. */
  onNudge?: (object: LayoutObject) => void
  private readonly session: Session
  private readonly page: Page
  private readonly canvas: HTMLCanvasElement
  private pressedAt: Point = { x: 0, y: 0 }
  private hoveredAt = 0

  constructor(canvas: HTMLCanvasElement, session: Session, page: Page) {
    this.canvas = canvas
    this.session = session
    this.page = page
    const on = (
      type: 'pointermove' | 'pointerdown' | 'pointerup',
      handle: (point: Point, event: PointerEvent) => void,
    ) =>
      canvas.addEventListener(type, (event) => {
        if (!event.isPrimary || event.button > 0 || !isRunning(session.state)) return
        handle(this.pointOf(event), event)
        this.showCursor()
      })
    on('pointermove', (point) => this.move(point))
    on('pointerup', (point) => this.release(point))
    on('pointerdown', (point, event) => {
      this.press(point)
      if (this.pressed) canvas.setPointerCapture(event.pointerId)
    })
    canvas.addEventListener('pointercancel', () => this.reset())
    canvas.addEventListener('pointerleave', (event) => {
      this.hovered = undefined
      // A finger leaves as soon as it lifts, before the hint has been read.
      if (event.pointerType === 'mouse') page.hideHint()
    })
    session.listen(({ type }) => {
      if (type === 'scene' || type === 'began' || !isRunning(session.state)) this.reset()
    })
  }

  private reset() {
    this.hovered = this.pressed = this.drag = undefined
  }

  private press(point: Point) {
    this.pressed = this.drag = undefined
    // A finger has no hover before it touches.
    this.hover(point)
    this.pressed = this.hovered
    this.pressedAt = point
  }

  private move(point: Point) {
    const { pack, state } = this.session
    const object = this.pressed
    if (!object) return this.hover(point)
    if (!isVisible(state, object)) return this.reset()
    const [across, down] = [point.x - this.pressedAt.x, point.y - this.pressedAt.y]
    if (!this.drag && !(this.takes(object, 'drag') && Math.hypot(across, down) > SLOP)) return

    const at = { x: object.x + across, y: object.y + down }
    const target = targetAt(pack, state, object.id, point) ?? targetAt(pack, state, object.id, at)
    this.drag = { object, at, target }
    this.page.hideHint()
  }

  private release(point: Point) {
    if (this.pressed) this.move(point)
    const { pressed, drag, session } = this
    this.pressed = this.drag = undefined
    if (drag?.target) session.handle({ object: drag.object.id, on: 'drag', target: drag.target.id })
    if (drag || !pressed || controlAt(session.pack, session.state, point) !== pressed) return
    if (this.takes(pressed, 'click')) session.handle({ object: pressed.id, on: 'click' })
    else this.onNudge?.(pressed)
  }

  private hover(point: Point) {
    const { pack, state } = this.session
    const object = controlAt(pack, state, point)
    const isNew = object !== this.hovered
    if (isNew) this.page.hideHint()
    this.hovered = object
    if (!object) return

    const gesture = { object: object.id, on: 'hover' as const }
    const binding = bindingFor(pack, state, gesture)
    const isRubbed = (binding?.action || binding?.goTo) && state.time - this.hoveredAt >= RUB_MILLISECONDS
    if (!isNew && !isRubbed) return
    this.hoveredAt = state.time
    this.session.handle(gesture)
  }

  private takes(object: LayoutObject | undefined, input: Input): boolean {
    return this.session.pack.bindings.some((binding) => binding.object === object?.id && binding.on === input)
  }

  // On the frame, so that a cursor which a mechanic sets on the canvas wins.
  private showCursor() {
    const resting = this.takes(this.hovered, 'drag')
      ? 'grab'
      : this.takes(this.hovered, 'click')
        ? 'pointer'
        : ''
    this.page.frame.style.cursor = this.drag ? 'grabbing' : resting
  }

  private pointOf({ clientX, clientY }: PointerEvent): Point {
    const { left, top, width, height } = this.canvas.getBoundingClientRect()
    const { pack } = this.session
    return { x: ((clientX - left) / width) * pack.width, y: ((clientY - top) / height) * pack.height }
  }
}
