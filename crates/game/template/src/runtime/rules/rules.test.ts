import { expect, test } from 'vitest'
import { sketch, when, type Sketch } from '../pack/sketch'
import { Session } from '../session'

function start(design: Partial<Sketch>) {
  const session = new Session(sketch({ resources: { coins: 0 }, win: 'coins>=999', ...design }))
  const events: string[] = []
  session.listen((event) => events.push(event.type === 'step' ? event.step.kind : event.type))
  session.begin()
  const click = (object: string, times = 1) => {
    for (let count = 0; count < times; count++) session.handle({ object, on: 'click' })
  }
  return { session, state: session.state, events, click }
}

const story = (sequence: object) => ({
  sequences: [{ event: 'news', steps: [{ kind: 'say' }], ...sequence }],
})

test('costs add up, and `per` reads the values from before the action', () => {
  const { state, click, events } = start({
    resources: { coins: 25, level: 2, fame: 0 },
    actions: { buy: '-10 coins, -5 coins*level, +1 level, +1 fame*level, +1 fame*coins' },
    controls: ['shop do buy'],
  })
  click('shop', 2)
  expect(state.values).toEqual({ coins: 5, level: 3, fame: 27 })
  expect(events.at(-1)).toBe('refused')
})

test('damage takes what is left, and a price does not', () => {
  const { session, state, click } = start({
    resources: { coins: 10, health: 10 },
    actions: { hit: '-15 health, by itself', waste: '-15 coins' },
    controls: ['bin do waste'],
    timers: { hit: 1 },
  })
  click('bin')
  session.advance(1000)
  expect(state.values).toEqual({ coins: 10, health: 0 })
})

test('a gain stops at the max', () => {
  const { state, click } = start({
    resources: { coins: '0/5' },
    actions: { dig: '+3 coins' },
    controls: ['mine do dig'],
  })
  click('mine', 3)
  expect(state.values.coins).toBe(5)
})

test('cooldowns and limits hold, whatever the action is called', () => {
  const { session, state, click } = start({
    actions: { constructor: '+1 coins, limit 2, cooldown 2' },
    controls: ['mine do constructor'],
  })
  const seen = [0, 1999, 1, 5000].map((wait) => {
    session.advance(wait)
    click('mine')
    return state.values.coins
  })
  expect(seen).toEqual([1, 1, 2, 2])
})

test('one long step of the clock equals many short ones', () => {
  const design = {
    resources: { ore: 0, coins: 0 },
    actions: { dig: '+1 ore', sell: '-2 ore, +3 coins' },
    timers: { dig: 0.7, sell: 1.1 },
  }
  const [long, short] = [start(design), start(design)]
  long.session.advance(20_010)
  for (let frame = 0; frame < 1200; frame++) short.session.advance(16.675)
  expect(short.state.values).toEqual(long.state.values)
  expect(long.state.values.coins).toBeGreaterThan(30)
})

test('the clock stops on the title screen, in dialogue and after the end', () => {
  const { session, state } = start({
    actions: { earn: '+1 coins' },
    timers: { earn: 1 },
    win: 'coins>=5',
    extra: story({ afterSeconds: 2.5 }),
  })
  const waiting = new Session(session.pack)
  waiting.advance(9000)
  expect(waiting.state.time).toBe(0)
  session.advance(9000)
  expect(state.time).toBe(2500)
  session.dismiss()
  session.advance(9000)
  expect([state.time, state.goal?.id]).toEqual([5000, 'victory'])
})

test('the first binding that can be done is taken, and a refused one leads nowhere', () => {
  const { state, click } = start({
    scenes: ['home', 'town'],
    actions: { toll: '-2 coins', beg: '+1 coins, limit 1' },
    controls: ['gate do toll go town', 'gate do beg'],
  })
  click('gate', 3)
  expect([state.scene, state.values.coins]).toEqual(['home', 1])
})

test('one button can lead back and forth', () => {
  const { state, click } = start({ scenes: ['home', 'town'], controls: ['map go home', 'map go town'] })
  click('map')
  expect(state.scene).toBe('town')
  click('map')
  expect(state.scene).toBe('home')
})

test('what is hidden or in another scene takes no input', () => {
  const { state, click } = start({
    scenes: ['home', 'town'],
    actions: { dig: '+1 coins' },
    controls: ['a@town do dig', 'b do dig if coins>=1'],
  })
  click('a')
  click('b')
  expect(state.values.coins).toBe(0)
})

test('a triggered action comes once, and before the goals', () => {
  const { session, state } = start({
    resources: { coins: 0, life: 1 },
    actions: { hurt: '-1 life', revive: '+2 life' },
    timers: { hurt: 1 },
    loss: 'life<=0',
    extra: { triggered: [{ action: 'revive', when: when('life<=0') }] },
  })
  session.advance(9000)
  expect([state.time, state.goal?.id]).toEqual([3000, 'defeat'])
})

test('a closing line is read before the end screen', () => {
  const { session, events, click } = start({
    actions: { dig: '+1 coins' },
    controls: ['mine do dig'],
    win: 'coins>=1',
    extra: {
      ...story({ steps: [{ kind: 'flash' }, { kind: 'say' }, { kind: 'toast' }] }),
      triggers: [{ when: when('coins>=1'), event: 'news' }],
    },
  })
  click('mine')
  session.dismiss()
  expect(events.slice(3)).toEqual(['flash', 'say', 'dismissed', 'toast', 'ended'])
})

test.each([
  ['cat tell news', 2],
  ['cat do pet tell news', 1],
])('"%s" tells its story %i time(s) in two clicks', (control, times) => {
  const { session, events, click } = start({
    actions: { pet: '+1 coins' },
    controls: [control],
    extra: story({}),
  })
  click('cat')
  session.dismiss()
  click('cat')
  expect(events.filter((event) => event === 'say')).toHaveLength(times)
})
