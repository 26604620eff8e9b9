import { expect, test, vi } from 'vitest'
import { sketch, when, type Sketch } from '../pack/sketch'
import { layoutFindings } from './layout'
import { rehearse } from './rehearse'

vi.setConfig({ testTimeout: 60_000 })

const mine: Sketch = {
  resources: { coins: 0 },
  actions: { dig: '+1 coins' },
  controls: ['mine@home do dig'],
  win: 'coins>=5',
}
const box = (id: string, x: number, more = {}) => ({
  id,
  kind: 'button',
  x,
  y: 100,
  width: 100,
  height: 100,
  ...more,
})

test.each<[string, Partial<Sketch>, string, string]>([
  [
    'a limit',
    { actions: { dig: '+1 coins, limit 3' } },
    'unwinnable economy',
    'needs coins at least 5, has 3.*limit of 3',
  ],
  ['a max', { resources: { coins: '0/4' } }, 'unwinnable system_design', 'coins has a max of 4'],
  ['a grind', { win: 'coins>=1000' }, 'unwinnable economy', 'has 399.*allows 400 inputs'],
  [
    'a short clock',
    {
      resources: { coins: 0, time: '10 meter' },
      actions: { dig: '+1 coins', tick: '-1 time' },
      timers: { tick: 1 },
      win: 'coins>=30',
      loss: 'time<=0',
    },
    'unwinnable system_design',
    'has 20.*"defeat".*at 10 s',
  ],
  [
    'a scene without a door',
    { scenes: ['home', 'attic'] },
    'unreachableScene scene_design',
    'No binding or trigger',
  ],
  [
    'a door that opens too late',
    { scenes: ['home', 'attic'], controls: ['mine do dig', 'ladder go attic if coins>=9'] },
    'unreachableScene layout',
    '"ladder" is hidden .needs coins at least 9, has 5',
  ],
  [
    'a scene without a way out',
    { scenes: ['home', 'pit'], controls: ['mine@home do dig', 'hole@home go pit'] },
    'deadEnd scene_design',
    '"pit" has no way out',
  ],
  [
    'seeds that can be eaten',
    {
      resources: { coins: 0, seeds: 1 },
      actions: { grow: '-1 seeds, +1 seeds, +1 coins', eat: '-1 seeds' },
      controls: ['plot do grow', 'mouth do eat'],
    },
    'deadEnd economy',
    'After 1 x "eat".*seeds 0',
  ],
  ['a long first wait', { controls: [], timers: { dig: 25 } }, 'slowReward economy', 'after 25 s'],
])('%s is reported', (_name, design, verdict, problem) => {
  const { findings } = rehearse({ ...mine, ...design })
  expect(findings.map(({ kind, tool }) => `${kind} ${tool}`)).toEqual([verdict])
  expect(findings[0].problem).toMatch(new RegExp(problem))
})

test('a scene that rules out winning is visited in a second game', () => {
  const report = rehearse({
    ...mine,
    scenes: ['home', 'pit'],
    controls: ['mine@home do dig', 'hole@home go pit'],
  })
  expect(report).toMatchObject({ isWon: true, scenes: ['home', 'pit'], inputs: 8, seconds: 2 })
})

test("a control that doesn't answer is reported, and another way is taken", () => {
  const design = {
    ...mine,
    actions: { dig: '+1 coins', blast: '+3 coins' },
    controls: ['mine do dig', 'bomb do blast'],
  }
  expect(rehearse(design, { deaf: 'bomb' })).toMatchObject({ isWon: true, kinds: ['noResponse'] })
})

test('a win that a covered control prevents is blamed on the layout', () => {
  const { findings } = rehearse({
    ...mine,
    controls: ['mine do dig', 'lid'],
    extra: { objects: [box('mine', 100), box('lid', 100)] },
  })
  expect(findings.map(({ kind, tool }) => `${kind} ${tool}`)).toEqual([
    'overlap layout',
    'unwinnable layout',
    'noResponse layout',
  ])
})

test('a mechanic that changes the resources only makes the bot plan again', () => {
  const report = rehearse(mine, {
    meddle(session) {
      let thefts = 0
      session.listen(
        (event) => event.type === 'changed' && event.action && thefts++ < 2 && session.add('coins', -1),
      )
    },
  })
  expect(report).toMatchObject({ isWon: true, kinds: [], inputs: 8 })
})

test.each<[string, object[], string[]]>([
  ['two controls', [box('a', 100), box('b', 150)], ['overlap']],
  ['controls that only touch', [box('a', 100), box('b', 195)], []],
  [
    'controls that take turns',
    [box('a', 100, { visibleWhen: when('coins<=1') }), box('b', 100, { visibleWhen: when('coins>=2') })],
    [],
  ],
  ['controls in two scenes', [box('a', 100, { scene: 'home' }), box('b', 100, { scene: 'town' })], []],
  ['a control on a panel', [box('tray', 100, { kind: 'panel' }), box('a', 100), box('b', 300)], []],
  [
    'a label under a panel',
    [box('a', 300), box('b', 500), box('sign', 100, { kind: 'label' }), box('tray', 100, { kind: 'panel' })],
    ['overlap'],
  ],
  ['a control over the edge', [box('a', 10), box('b', 300)], ['offScreen']],
])('the layout of %s', (_name, objects, kinds) => {
  const pack = sketch({
    ...mine,
    scenes: ['home', 'town'],
    controls: ['a do dig', 'b do dig'],
    extra: { objects },
  })
  expect(layoutFindings(pack).map((finding) => finding.kind)).toEqual(kinds)
})
