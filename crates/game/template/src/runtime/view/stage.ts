import * as Phaser from 'phaser'
import type { Art } from '../pack/load'
import type { Page } from '../page/page'
import type { Session } from '../session'
import { coloursOf } from './colours'
import { Pointer } from './pointer'
import { PlayScene } from './scene'

/** A longer gap between frames is a hidden tab or a stall, and shouldn't cost the player the game. */
const LONGEST_FRAME = 250

/** The Phaser game: its canvas, its resolution and its clock. */
export class Stage {
  readonly game: Phaser.Game
  readonly ready: Promise<void>
  scene!: PlayScene
  private readonly page: Page
  private readonly session: Session

  /** A playtest draws few frames, so it can have WebGL however slow that is. */
  constructor(page: Page, session: Session, art: Art, isPlaytest: boolean) {
    this.page = page
    this.session = session
    this.game = new Phaser.Game({
      type: isPlaytest || hasFastWebGl() ? Phaser.AUTO : Phaser.CANVAS,
      parent: page.frame,
      backgroundColor: coloursOf(session.pack.theme).night,
      banner: false,
      autoFocus: false,
      audio: { noAudio: true },
      fps: { smoothStep: false },
      // Otherwise a click on a dialogue would also reach a mechanic's objects beneath it.
      input: { windowEvents: false },
      scale: { mode: Phaser.Scale.NONE, expandParent: false, ...this.resolution() },
    })
    // Phaser is still starting when it says that it is ready, so the scene is added a moment later.
    const booted = new Promise((resolve) => this.game.events.once(Phaser.Core.Events.READY, resolve))
    this.ready = booted.then(() => this.open(art))
  }

  runClock() {
    this.game.events.on(Phaser.Core.Events.PRE_STEP, (_time: number, delta: number) =>
      this.session.advance(Math.min(delta, LONGEST_FRAME)),
    )
  }

  private open(art: Art) {
    const { game, session, page } = this
    game.canvas.role = 'img'
    game.canvas.ariaLabel = document.title
    this.scene = new PlayScene(session, page, art, new Pointer(game.canvas, session, page))
    game.scene.add('play', this.scene, true, {})

    session.listen(({ type }) => {
      // Not at once: the change may have come from a tween or a mechanic of the scene that would be destroyed.
      if (type === 'scene' || type === 'began') queueMicrotask(() => this.rebuild(true))
    })
    new ResizeObserver(() => {
      const { width, height } = this.resolution()
      if (width === game.scale.width) return void game.scale.refresh()
      game.scale.resize(width, height)
      this.rebuild(false)
    }).observe(page.frame)
  }

  private rebuild(isArrival: boolean) {
    this.game.scene.start('play', { isArrival })
  }

  /** At least the screen's own pixels, in steps, so that dragging a window's edge doesn't redraw everything. */
  private resolution() {
    const { width, height } = this.session.pack
    const wanted = (this.page.frame.clientWidth * devicePixelRatio) / width
    const density = Phaser.Math.Clamp(Math.ceil(wanted * 2) / 2, 1, 3)
    return { width: Math.round(width * density), height: Math.round(height * density) }
  }
}

/** Without a GPU, WebGL draws a few frames a second. A plain canvas is smooth there, and lacks only the lights. */
function hasFastWebGl(): boolean {
  const gl = document.createElement('canvas').getContext('webgl', { failIfMajorPerformanceCaveat: true })
  const names = gl?.getExtension('WEBGL_debug_renderer_info')
  const renderer = names ? String(gl?.getParameter(names.UNMASKED_RENDERER_WEBGL)) : ''
  gl?.getExtension('WEBGL_lose_context')?.loseContext()
  return gl !== null && !/swiftshader|llvmpipe/i.test(renderer)
}
