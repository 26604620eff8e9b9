/** What the bot asks of whoever holds the mouse. Places are in the viewport's CSS pixels. */
export type Command =
  | { do: 'click' | 'hover'; x: number; y: number }
  | { do: 'drag'; x: number; y: number; toX: number; toY: number }
  | { do: 'look'; name: string }
  | { do: 'stop'; report: Report }

export interface Report {
  isWon: boolean
  /** Of play, in the first game. */
  seconds: number
  /** In all games, with the clicks on dialogue and on "start". */
  inputs: number
  firstRewardSeconds: number | null
  scenes: string[]
  findings: Finding[]
}

export interface Finding {
  kind: 'unreachableScene' | 'deadEnd' | 'overlap' | 'offScreen' | 'noResponse' | 'unwinnable' | 'slowReward'
  /** The design tool whose output should change. */
  tool: 'economy' | 'system_design' | 'scene_design' | 'layout'
  problem: string
  identifiers: string[]
}

export const MOST_INPUTS = 400
export const INPUT_MILLISECONDS = 500
