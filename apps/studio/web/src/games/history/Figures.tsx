import type { ReactNode } from 'react'
import type { GameDesign } from '@/api/types'
import { useText } from '@/i18n/language'
import { DecisionBadge, FIGURES, figuresOf, OutcomeBadge, SCORES } from '../verdicts'

export type Side = { version: number; design: GameDesign }
export type Sides = readonly [Side, Side]

type Row = { name: string; cell: (design: GameDesign) => ReactNode; gain?: number }

/** The scores and the playtests of two versions. */
export function Figures({ sides }: { sides: Sides }) {
  const t = useText()
  const { games } = t
  const [a, b] = sides.map(({ design }) => design.evaluation?.scores)
  const scores: Row[] = [
    {
      name: games.history.decision,
      cell: ({ evaluation }) => evaluation && <DecisionBadge decision={evaluation.decision} />,
    },
    ...SCORES.map((name): Row => ({
      name: games.scores[name],
      cell: ({ evaluation }) => evaluation?.scores[name],
      gain: a && b && b[name] - a[name],
    })),
  ]
  const figures: Row[] = [
    {
      name: games.history.outcome,
      cell: ({ playtest }) => playtest && <OutcomeBadge isWon={playtest.isWon} />,
    },
    ...FIGURES.map((name): Row => ({
      name: games.figures[name],
      cell: ({ playtest }) => playtest && figuresOf(playtest, t)[name],
    })),
    { name: games.history.findings, cell: ({ playtest }) => playtest?.findings.length },
  ]
  return (
    <div className="grid gap-3 xl:grid-cols-2">
      <Table title={games.evaluation} rows={scores} sides={sides} />
      <Table title={games.playtest} rows={figures} sides={sides} />
    </div>
  )
}

function Table({ title, rows, sides }: { title: string; rows: Row[]; sides: Sides }) {
  const t = useText().builder
  return (
    <div className="rounded-xl border bg-card">
      <table
        aria-label={title}
        className="w-full table-fixed text-left tabular-nums [&_tr>*]:h-9 [&_tr>*]:pl-3"
      >
        <thead>
          <tr className="*:font-medium">
            <th scope="col">{title}</th>
            {sides.map(({ version }, index) => (
              <th key={version} scope="col">
                {'AB'[index]} · {t.version(version)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, cell, gain = 0 }) => (
            <tr key={name} className="border-t">
              <th scope="row" className="font-normal text-muted-foreground">
                {name}
              </th>
              <td>{cell(sides[0].design) ?? '–'}</td>
              <td>
                {cell(sides[1].design) ?? '–'}{' '}
                {gain !== 0 && (
                  <span
                    className={`ml-1 text-xs font-medium ${gain > 0 ? 'text-success' : 'text-destructive'}`}
                  >
                    {gain > 0 ? `+${gain}` : `−${-gain}`}
                  </span>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
