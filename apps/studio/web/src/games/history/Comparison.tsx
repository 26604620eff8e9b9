import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { comparisonQuery, designQuery } from '@/api/games'
import type { Version } from '@/api/types'
import { Diff } from '@/builder/workspace/Diff'
import { Loaded } from '@/components/Loaded'
import { Field } from '@/components/ui/field'
import { NativeSelect } from '@/components/ui/input'
import { useText } from '@/i18n/language'
import { useGame } from '../context'
import { Figures } from './Figures'
import { SideBySide } from './SideBySide'

const SIDES = ['a', 'b'] as const

type Choice = { a?: number; b?: number }

/** `versions` are newest first. */
export function Comparison({ versions }: { versions: Version[] }) {
  const { games, builder } = useText()
  const t = games.history
  const [chosen, setChosen] = useState<Choice>({})
  const pair = pairOf(versions, chosen)

  return (
    <section aria-label={t.compare} className="flex flex-col gap-4 p-3 pt-5 sm:p-5">
      <h2 className="font-semibold">{t.compare}</h2>
      {pair ? (
        <>
          <div className="grid grid-cols-2 gap-3">
            {SIDES.map((side) => (
              <Field key={side} label={t.sides[side]}>
                <NativeSelect
                  value={pair[side]}
                  onChange={({ target }) => setChosen({ ...chosen, [side]: Number(target.value) })}
                >
                  {versions.map(({ number, origin, summary }) => (
                    <option key={number} value={number}>
                      {builder.version(number)} · {builder.versions.origins[origin](summary)}
                    </option>
                  ))}
                </NativeSelect>
              </Field>
            ))}
          </div>
          {pair.a === pair.b ? (
            <p className="text-muted-foreground">{t.same}</p>
          ) : (
            <Pair key={`${pair.a} ${pair.b}`} {...pair} />
          )}
        </>
      ) : (
        <p className="-mt-2 text-muted-foreground">{t.needsTwo}</p>
      )}
    </section>
  )
}

/**
 * Until others are chosen, B is the latest change and A is the version that it was made from.
 * The version just before B may be only the place at which the same change was stopped.
 */
function pairOf(versions: Version[], chosen: Choice) {
  const changes = versions.filter(({ parent }) => versions.some(({ number }) => number === parent))
  const [latest] = changes
  if (!latest) return undefined
  const b = chosen.b ?? latest.number
  const change = changes.find(({ number }) => number === b) ?? latest
  return { a: chosen.a ?? change.parent, b }
}

function Pair({ a, b }: { a: number; b: number }) {
  const t = useText().games
  const { project } = useGame()
  const first = useQuery(designQuery(project, a))
  const second = useQuery(designQuery(project, b))
  const changes = useQuery(comparisonQuery(project.id, a, b))
  return (
    <>
      <Loaded query={first}>
        {(designA) => (
          <Loaded query={second}>
            {(designB) => {
              const sides = [
                { version: a, design: designA },
                { version: b, design: designB },
              ] as const
              return (
                <>
                  <SideBySide sides={sides} />
                  <Figures sides={sides} />
                </>
              )
            }}
          </Loaded>
        )}
      </Loaded>
      <h3 className="font-medium">{t.history.changes}</h3>
      <Loaded query={changes}>
        {({ tools }) => (
          <div className="-mt-2 flex flex-col gap-2">
            {tools.length === 0 && <p className="text-muted-foreground">{t.history.noChanges}</p>}
            {tools.map(({ tool, diff }) => (
              <Diff
                key={tool}
                title={<span className="mr-1 font-medium">{t.tools[tool]?.name ?? tool}</span>}
                diff={diff}
                isOpen={tools.length <= 3}
              />
            ))}
          </div>
        )}
      </Loaded>
    </>
  )
}
