import { ImagePlus } from 'lucide-react'
import { useRef } from 'react'
import type { Mode } from '@/api/types'
import { modelChoice, pickModel } from '@/chat/composer/choices'
import { ModelPicker, QuietSelect } from '@/chat/composer/ReplyOptions'
import { FilePicker } from '@/components/FilePicker'
import { Alert } from '@/components/ui/alert'
import { Button, IconButton } from '@/components/ui/button'
import { describeReason } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { useMe, useSite } from '@/shell/session'
import { useStore, type Store } from '@/state/store'
import { modeChoice, MODES, pickRival, rivalChoice } from './choices'
import type { Picture } from './pictures/draft'
import { DraftPictures } from './pictures/DraftPictures'
import { PictureDrop } from './pictures/PictureDrop'
import { useAttachPictures } from './pictures/useAttachPictures'
import { PromptFrame, type PromptProps } from './PromptFrame'
import { ALL_ROLES, RoleAvatar, ROLES } from './roles'

const MENTION = /(?<=^|\s)@([a-z]*)$/i

type Props = PromptProps & { pictureDraft: Store<Picture[]> }

/** The team's box, with its modes, its roles to address, and pictures of what to build. */
export function PromptBox({ options, above, pictureDraft, ...props }: Props) {
  const { text, isSending, onChange } = props
  const t = useText()
  const { models } = useMe()
  const mode = useStore(modeChoice)
  const model = useStore(modelChoice)
  const rival = pickRival(models, model, useStore(rivalChoice))
  const { attachmentsAllowed } = useSite()
  const pictures = useStore(pictureDraft)
  const attachPictures = useAttachPictures(pictureDraft)
  const isBlind = pickModel(models, model)?.seesImages === false
  const box = useRef<HTMLDivElement>(null)
  const typed = MENTION.exec(text)?.[1]?.toLowerCase()
  const roles = ALL_ROLES.filter((role) => typed !== undefined && role.startsWith(typed))
  const [first] = roles

  function attach(files: File[]) {
    if (!isSending) attachPictures(files)
  }

  function mention(name: string) {
    onChange(text.replace(MENTION, `@${name} `))
    box.current?.querySelector('textarea')?.focus()
  }

  return (
    <PromptFrame
      {...props}
      ref={box}
      onComplete={first && (() => mention(ROLES[first].name))}
      onFiles={attach}
      hasAttachment={pictures.length > 0}
      above={
        <>
          {above}
          <PictureDrop onFiles={attach} />
          <DraftPictures pictures={pictures} isLocked={isSending} onChange={pictureDraft.set} />
          {isBlind && pictures.length > 0 && (
            <Alert variant="warning" className="mx-3 mt-2">
              {describeReason({ kind: 'model_blind' }, t)}
            </Alert>
          )}
        </>
      }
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
          {attachmentsAllowed && (
            <FilePicker
              multiple
              label={t.builder.pictures.attach}
              accept="image/png,image/jpeg,image/gif,image/webp"
              onPick={attach}
            >
              <IconButton label={t.builder.pictures.attach} disabled={isSending}>
                <ImagePlus />
              </IconButton>
            </FilePicker>
          )}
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
