import type { Mechanic, MechanicApi } from '../mechanic'
import { words } from '../pack/words'
import { drawArt } from './brush'
import type { PlayScene } from './scene'
import { Sheet } from './sheet'

const modules = import.meta.glob<{ default?: Mechanic }>(['../../mechanics/*.ts', '!**/*.test.ts'], {
  eager: true,
})

export function runMechanics(scene: PlayScene) {
  for (const [path, module] of Object.entries(modules)) {
    // A mechanic is an extra: when one fails, say so and play on.
    const guard = (run: () => void) => {
      try {
        run()
      } catch (error) {
        console.error(`src/${path.replace('../../', '')} failed:`, error)
      }
    }
    guard(() => {
      if (typeof module.default !== 'function') throw new Error('Its default export must be a Mechanic.')
      module.default(apiFor(scene, guard))
    })
  }
}

function apiFor(scene: PlayScene, guard: (run: () => void) => void): MechanicApi {
  const { session, art, page } = scene
  const { pack } = session
  return {
    scene,
    sceneId: session.state.scene,
    width: pack.width,
    height: pack.height,
    get: (resource) => session.state.values[known(pack.resource, 'resource', resource)],
    add: (resource, amount) => session.add(known(pack.resource, 'resource', resource), amount),
    doAction: (action) => session.doAction(known(pack.action, 'action', action)),
    object: (id) => scene.pieces.get(known(pack.object, 'object', id))?.root,
    image(id, x, y, size) {
      known(art, 'image', id)
      const box = { x: 0, y: 0, width: size, height: size }
      return new Sheet(scene, size, size)
        .draw(id, (brush) => drawArt(brush, art, id, box))
        .image.setPosition(x, y)
    },
    toast: (text) => page.toast(words(pack, session.state.values, text) || text),
    onAction: (listener) =>
      scene.listen((event) => {
        if (event.type === 'changed' && event.action) guard(() => listener(event.action!))
      }),
    onTick: (listener) =>
      scene.listen((event) => {
        if (event.type === 'tick') guard(() => listener(event.seconds))
      }),
  }
}

function known(items: Map<string, unknown>, kind: string, id: string): string {
  if (!items.has(id))
    throw new Error(`There is no ${kind} "${id}". There are: ${[...items.keys()].join(', ')}.`)
  return id
}
