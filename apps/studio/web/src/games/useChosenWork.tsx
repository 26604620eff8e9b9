import { useState } from 'react'
import { NativeSelect } from '@/components/ui/input'
import { useText } from '@/i18n/language'
import { useGame } from './context'

/** The latest piece of work, until the user picks an earlier one. New work takes over again. */
export function useChosenWork() {
  const t = useText().games
  const { works } = useGame()
  const [choice, setChoice] = useState({ index: 0, among: 0 })
  const index = choice.among === works.length ? choice.index : works.length - 1
  const picker = works.length > 1 && (
    <div className="mb-4 max-w-md">
      <NativeSelect
        aria-label={t.work}
        value={index}
        onChange={({ target }) => setChoice({ index: Number(target.value), among: works.length })}
      >
        {works.map(({ words }, at) => (
          <option key={at} value={at}>
            {at + 1}. {words ?? t.resumed}
          </option>
        ))}
      </NativeSelect>
    </div>
  )
  return { work: works[index], picker }
}
