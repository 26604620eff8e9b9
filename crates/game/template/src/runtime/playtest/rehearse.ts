import { sketch, type Sketch } from '../pack/sketch'
import { controlAt, targetAt, type Point } from '../rules/geometry'
import { Session } from '../session'
import { playtest } from './bot'

/** Runs the bot without a browser, for tests. `meddle` stands for a mechanic; `deaf` objects ignore the mouse. */
export function rehearse(
  design: Sketch,
  options: { meddle?: (session: Session) => void; deaf?: string } = {},
) {
  const session = new Session(sketch(design))
  const { pack } = session
  const button: Point = { x: -1, y: -1 }
  const commands = playtest(session, { place: (point) => point, button: () => button })
  const looks: string[] = []
  options.meddle?.(session)

  for (;;) {
    const { done, value: command } = commands.next()
    if (done) return { ...command, looks, kinds: command.findings.map((finding) => finding.kind) }
    if (command.do === 'look') looks.push(command.name)
    else if (command.do === 'stop') continue
    else if (session.state.steps.length > 0) session.dismiss()
    else if (session.state.phase !== 'play') session.begin()
    else {
      const object = controlAt(pack, session.state, command)?.id
      if (!object || object === options.deaf) continue
      session.handle({ object, on: 'hover' })
      if (command.do === 'click') session.handle({ object, on: 'click' })
      if (command.do !== 'drag') continue
      const target = targetAt(pack, session.state, object, { x: command.toX, y: command.toY })?.id
      session.handle({ object, on: 'drag', target })
    }
  }
}
