import { useRef } from 'react'
import type { Mode } from '@/api/types'
import { modelChoice } from '@/chat/composer/choices'
import { ModelPicker, QuietSelect } from '@/chat/composer/ReplyOptions'
import { Button } from '@/components/ui/button'
import { useText } from '@/i18n/language'
import { useMe } from '@/shell/session'
import { useStore } from '@/state/store'
import { modeChoice, MODES, pickRival, rivalChoice } from './choices'
import { PromptFrame, type PromptProps } from './PromptFrame'
import { ALL_ROLES, RoleAvatar, ROLES } from './roles'

const MENTION = /(?<=^|\s)@([a-z]*)$/i

/** The team's box, with its modes and its roles to address. */
export function PromptBox({ options, ...props }: PromptProps) {
  const { text, onChange } = props
  const t = useText()
  const { models } = useMe()
  const mode = useStore(modeChoice)
  const rival = pickRival(models, useStore(modelChoice), useStore(rivalChoice))
  const box = useRef<HTMLDivElement>(null)
  const typed = MENTION.exec(text)?.[1]?.toLowerCase()
  const roles = ALL_ROLES.filter((role) => typed !== undefined && role.startsWith(typed))
  const [first] = roles

  function mention(name: string) {
    onChange(text.replace(MENTION, `@${name} `))
    box.current?.querySelector('textarea')?.focus()
  }

  return (
    <PromptFrame
      {...props}
      ref={box}
      onComplete={first && (() => mention(ROLES[first].name))}
      below={
        roles.length > 0 && (
          <ul aria-label={t.builder.mention} className="mx-2 border-t pt-1">
            {roles.map((role) => (
              <li key={role}>
                <Button
                  variant="ghost"
                  className="w-full justify-start px-2"
                  onClick={() => mention(ROLES[role].name)}
                >
                  <RoleAvatar who={role} className="size-6" />
                  <span className="text-foreground">{ROLES[role].name}</span>
                  <span className="truncate font-normal">{t.builder.roles[role].does}</span>
                </Button>
              </li>
            ))}
          </ul>
        )
      }
      options={
        <>
          {' '}
          <QuietSelect
            aria-label={t.builder.mode}
            title={t.builder.modes[mode].hint}
            value={mode}
            onChange={({ target }) => modeChoice.set(target.value as Mode)}
          >
            {MODES.map((name) => (
              <option key={name} value={name}>
                {t.builder.modes[name].name}
              </option>
            ))}
          </QuietSelect>
          {options}
          <ModelPicker />
          {mode === 'race' && models.length > 1 && (
            <QuietSelect
              aria-label={t.builder.rival}
              value={rival?.name}
              onChange={({ target }) => rivalChoice.set(target.value)}
            >
              {models.map(({ name }) => (
                <option key={name} value={name}>
                  {t.builder.against(name)}
                </option>
              ))}
            </QuietSelect>
          )}
        </>
      }
    />
  )
}
