import type { Page } from '../page/page'
import type { Session } from '../session'
import type { Stage } from '../view/stage'
import { playtest } from './bot'
import type { Screen } from './player'
import { INPUT_MILLISECONDS, type Command } from './protocol'

declare global {
  interface Window {
    playtest?: { next(): Promise<Command> }
  }
}

export function install(session: Session, page: Page, stage: Stage) {
  const { game } = stage
  const screen: Screen = {
    place({ x, y }) {
      const { left, top, width } = game.canvas.getBoundingClientRect()
      const scale = width / session.pack.width
      return { x: Math.round(left + x * scale), y: Math.round(top + y * scale) }
    },
    button() {
      const box = page.button?.getBoundingClientRect()
      return box && { x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) }
    },
  }

  // Software WebGL can take a second for a frame, and input needs none, so only screenshots are drawn.
  game.loop.sleep()
  game.loop.tick()

  const commands = playtest(session, screen)
  let stop: Command | undefined
  window.playtest = {
    async next() {
      if (stop) return stop
      // A pointer move may be held back until the browser's next frame.
      await frame()
      const step = commands.next()
      if (step.done) return (stop = { do: 'stop', report: step.value })

      // Lets a scene that was entered while waiting be built.
      await Promise.resolve()
      if (step.value.do === 'look') {
        page.clearPassing()
        stage.scene.feedback.clear()
        game.loop.tick()
        await Promise.allSettled([...document.images].map((image) => image.decode()))
        await frame()
      } else game.headlessStep(performance.now(), INPUT_MILLISECONDS)
      return step.value
    },
  }
}

/** A hidden page has no frames, hence the timeout. */
function frame(): Promise<unknown> {
  return new Promise((resolve) => {
    requestAnimationFrame(resolve)
    setTimeout(resolve, 100)
  })
}
