import { expect, test } from 'vitest'
import { sketch, type Sketch } from './sketch'
import { words } from './words'

const base = { resources: { coins: 0 }, win: 'coins>=1' }

test.each<[Partial<Sketch>, string]>([
  [
    { actions: { dig: '+1 gold' } },
    `gameConfig.json: the action "dig" names the resource "gold", which doesn't exist.`,
  ],
  [{ controls: ['door go attic'] }, `interactionConfig.json: a binding of "door" names the scene "attic"`],
  [
    { extra: { objects: [{ id: 'cat', kind: 'sprite', x: 1, y: 1, width: 1, height: 1 }] } },
    'the object "cat" has no image',
  ],
  [{ extra: { width: '960' } }, 'the game needs a number for "width"'],
  [{ extra: { theme: null } }, 'gameConfig.json: "theme" is missing.'],
  [{ extra: { bindings: {} } }, 'interactionConfig.json: "bindings" must be a list.'],
])('a broken config says where it is broken: %#', (broken, message) => {
  expect(() => sketch({ ...base, ...broken })).toThrow(message)
})

test('a text shows the values of resources, and leaves other braces alone', () => {
  const pack = sketch({ ...base, extra: { texts: [{ key: 'purse', text: '{coins} of {many}' }] } })
  expect(words(pack, { coins: 1_250_000 }, 'purse')).toBe('1.25M of {many}')
})
