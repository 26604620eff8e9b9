import { expect, test } from 'vitest'
import { when, type Sketch } from '../pack/sketch'
import { rehearse } from './rehearse'

const buttons = (...actions: string[]) => actions.map((action) => `${action}_button do ${action}`)

/** Each with the most inputs that a sensible player would need. */
const GENRES: Record<string, [Sketch, number]> = {
  'a crafting chain with a tempting sink': [
    {
      resources: { wood: '0/6', ore: '0/6', coal: 0, iron: 0, plank: 0, swords: 0, coins: 0, hats: 0 },
      actions: {
        chop: '+1 wood',
        mine: '+1 ore, cooldown 2',
        burn: '-2 wood, +1 coal',
        saw: '-1 wood, +2 plank',
        smelt: '-2 ore, -1 coal, +1 iron',
        forge: '-2 iron, -1 plank, +1 swords',
        sell: '-1 swords, +25 coins',
        dress: '-5 coins, +1 hats',
      },
      controls: [
        ...buttons('chop', 'mine', 'burn', 'saw', 'smelt', 'dress', 'sell'),
        'ingot to anvil do forge',
      ],
      win: 'coins>=100',
    },
    65,
  ],
  'an idle game with rising costs': [
    {
      resources: { gold: 0, power: 1, miners: 0, drills: 0 },
      actions: {
        tap: '+1 gold*power',
        sharpen: '-15 gold*power, +1 power',
        hire: '-10 gold, -10 gold*miners, +1 miners',
        build: '-300 gold, -200 gold*drills, +1 drills, miners>=5',
        work: '+2 gold*miners, +40 gold*drills',
      },
      controls: buttons('tap', 'sharpen', 'hire', 'build'),
      timers: { work: 1 },
      win: 'gold>=100000',
    },
    200,
  ],
  'an idle game against the clock': [
    {
      resources: { gold: 0, miners: 0, time: '120/120 meter' },
      actions: {
        tap: '+1 gold',
        hire: '-8 gold, -4 gold*miners, +1 miners',
        work: '+1 gold*miners',
        tick: '-1 time',
      },
      controls: buttons('tap', 'hire'),
      timers: { work: 1, tick: 1 },
      win: 'gold>=700',
      loss: 'time<=0',
    },
    240,
  ],
  'a tower of levels, each dearer': [
    {
      resources: { gold: 0, level: '1 meter' },
      actions: { tap: '+2 gold*level', build: '-12 gold*level, +1 level' },
      controls: buttons('tap', 'build'),
      win: 'level>=12',
    },
    80,
  ],
  'a siege to outlast': [
    {
      resources: {
        wall: '20/20 meter',
        foes: '0 meter',
        arrows: '2/6',
        stone: 0,
        towers: '0 meter',
        hours: '0 meter',
      },
      actions: {
        spawn: '+2 foes',
        batter: '-1 wall*foes',
        breach: '-1 wall, foes>=4',
        volley: '-1 foes*towers',
        fletch: '+2 arrows',
        shoot: '-1 arrows, -1 foes, +1 stone',
        mend: '-2 stone, +3 wall',
        raise: '-8 stone, +1 towers, limit 1',
        tick: '+1 hours',
      },
      controls: buttons('fletch', 'shoot', 'mend', 'raise'),
      timers: { spawn: 3, batter: 4, breach: 1, volley: 4, tick: 1 },
      win: 'hours>=120',
      loss: 'wall<=0',
    },
    200,
  ],
  'a pet with three needs': [
    {
      resources: { food: '6/10 meter', fun: '6/10 meter', dirt: '0/10 meter', coins: 0, days: '0 meter' },
      actions: {
        live: '-1 food',
        mope: '-1 fun',
        shed: '+1 dirt',
        work: '+2 coins, cooldown 2',
        feed: '-3 coins, +4 food',
        stroke: '+2 fun',
        wash: '-3 dirt, -1 coins',
        grow: '+1 days, fun>=5, dirt<=4',
      },
      controls: [...buttons('work', 'feed', 'wash'), 'pet hover do stroke'],
      timers: { live: 2, mope: 3, shed: 4, grow: 10 },
      win: 'days>=10',
      loss: 'food<=0',
    },
    110,
  ],
  'an adventure with gated exits': [
    {
      scenes: ['hall', 'garden', 'cellar', 'vault', 'library'],
      resources: { coins: 0, key: '0/1 flag', lamp: '0/1 flag', gems: '0 meter' },
      actions: {
        pick: '+1 coins',
        buy: '-6 coins, +1 lamp, limit 1',
        descend: 'lamp>=1',
        search: '+1 key, limit 1',
        ruby: '+1 gems, limit 1',
        pearl: '+1 gems, limit 1',
        opal: '-3 coins, +1 gems, limit 1',
      },
      controls: [
        'out@hall go garden',
        'shelf@hall go library',
        'stairs@hall do descend go cellar',
        'pedlar@hall do buy',
        'bush@garden do pick',
        'gnome@garden do opal if key>=1',
        'crate@cellar do search',
        'lock@cellar go vault if key>=1',
        'chest@vault do ruby',
        'chest@vault do pearl',
        'back go hall',
      ],
      win: 'gems>=3',
    },
    32,
  ],
  'a farm that moves on by a trigger': [
    {
      scenes: ['field', 'fair'],
      resources: { seeds: 2, sown: '0 flag', ripe: '0 flag', corn: 0, ribbons: '0 meter' },
      actions: {
        sow: '-1 seeds, +1 sown',
        ripen: '-1 sown, +1 ripe',
        reap: '-1 ripe, +2 corn, +1 seeds',
        show: '-4 corn, +1 ribbons',
      },
      controls: ['bag@field to soil do sow', 'crop@field do reap if ripe>=1', 'judge@fair do show'],
      timers: { ripen: 6 },
      win: 'ribbons>=3',
      extra: { triggers: [{ when: when('corn>=12'), goTo: 'fair' }] },
    },
    20,
  ],
}

test.each(Object.entries(GENRES))('the bot wins %s', { timeout: 60_000 }, (_name, [design, mostInputs]) => {
  const report = rehearse(design)
  expect(report.findings).toEqual([])
  expect(report.isWon).toBe(true)
  expect(report.inputs).toBeLessThanOrEqual(mostInputs)
  const scenes = (design.scenes ?? ['home']).map((scene) => `scene_${scene}`)
  expect(report.looks.toSorted()).toEqual(['title', 'end', ...scenes].toSorted())
})
