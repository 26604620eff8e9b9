import { useQuery } from '@tanstack/react-query'
import { ArrowUp, Square } from 'lucide-react'
import { useRef, type ReactNode } from 'react'
import { builderQuery } from '@/api/projects'
import type { Mode } from '@/api/types'
import { modelChoice } from '@/chat/composer/choices'
import { MessageInput } from '@/chat/composer/MessageInput'
import { ModelPicker, QuietSelect } from '@/chat/composer/ReplyOptions'
import { ErrorAlert } from '@/components/ErrorAlert'
import { Alert } from '@/components/ui/alert'
import { Button, IconButton } from '@/components/ui/button'
import { Spinner } from '@/components/ui/spinner'
import { useText } from '@/i18n/language'
import { useMe } from '@/shell/session'
import { useStore } from '@/state/store'
import { modeChoice, MODES, pickRival, rivalChoice } from './choices'
import { ALL_ROLES, RoleAvatar, ROLES } from './roles'

const MENTION = /(?<=^|\s)@([a-z]*)$/i

type Props = {
  text: string
  placeholder: string
  isSending: boolean
  error: unknown
  onChange: (text: string) => void
  onSend: () => void
  /** While the team is at work. */
  onStop?: () => void
  above?: ReactNode
  options?: ReactNode
}

export function PromptBox({
  text,
  placeholder,
  isSending,
  error,
  onChange,
  onSend,
  onStop,
  above,
  options,
}: Props) {
  const t = useText()
  const { models } = useMe()
  const problem = useQuery(builderQuery).data?.problem
  const mode = useStore(modeChoice)
  const rival = pickRival(models, useStore(modelChoice), useStore(rivalChoice))
  const box = useRef<HTMLDivElement>(null)
  const canSend = text.trim() !== '' && models.length > 0 && !problem && !onStop && !isSending
  const typed = MENTION.exec(text)?.[1]?.toLowerCase()
  const roles = ALL_ROLES.filter((role) => typed !== undefined && role.startsWith(typed))

  function mention(name: string) {
    onChange(text.replace(MENTION, `@${name} `))
    box.current?.querySelector('textarea')?.focus()
  }

  return (
    <div ref={box} className="flex flex-col gap-2">
      {problem && (
        <Alert variant="warning" cause={problem}>
          {t.errors.no_sandbox}
        </Alert>
      )}
      {models.length === 0 && <Alert variant="warning">{t.errors.no_model}</Alert>}
      <ErrorAlert error={error} />
      <div className="rounded-2xl border border-input bg-card text-left shadow-md shadow-black/4 transition-colors has-[textarea:focus]:border-primary/70">
        {above}
        <MessageInput
          text={text}
          placeholder={placeholder}
          isLocked={isSending}
          onChange={onChange}
          onEnter={() => (roles[0] ? mention(ROLES[roles[0]].name) : canSend && onSend())}
        />
        {roles.length > 0 && (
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
        )}
        <div className="flex items-end gap-1 p-2">
          <div className="flex min-h-9 min-w-0 flex-1 flex-wrap items-center">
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
          </div>
          {onStop ? (
            <IconButton
              label={t.builder.stop}
              variant="default"
              size="icon"
              className="rounded-full"
              onClick={onStop}
            >
              <Square className="size-3.5 fill-current" />
            </IconButton>
          ) : (
            <IconButton
              label={t.chat.send}
              variant="default"
              size="icon"
              className="rounded-full"
              disabled={!canSend}
              onClick={onSend}
            >
              {isSending ? <Spinner /> : <ArrowUp className="size-4.5" />}
            </IconButton>
          )}
        </div>
      </div>
    </div>
  )
}
