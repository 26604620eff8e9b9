import { Brain } from 'lucide-react'
import type { ComponentProps } from 'react'
import { Button } from '@/components/ui/button'
import { NativeSelect } from '@/components/ui/input'
import { useText } from '@/i18n/language'
import { useMe } from '@/shell/session'
import { useStore } from '@/state/store'
import { modelChoice, pickModel, thinkingChoice } from './choices'

/** Until it is touched the model decides, so it shows whether the model has been thinking. */
export function ThinkingSwitch({ hasThought }: { hasThought: boolean }) {
  const t = useText()
  const choice = useStore(thinkingChoice)
  const isOn = choice === 'untouched' ? hasThought : choice === 'on'

  return (
    <Button
      role="switch"
      aria-checked={isOn}
      variant="ghost"
      size="sm"
      className="rounded-full border aria-checked:border-primary/40 aria-checked:bg-primary/10 aria-checked:text-primary"
      onClick={() => thinkingChoice.set(isOn ? 'off' : 'on')}
    >
      <Brain />
      {t.chat.thinking}
    </Button>
  )
}

export function ModelPicker() {
  const t = useText()
  const { models } = useMe()
  const chosen = pickModel(models, useStore(modelChoice))
  if (models.length < 2) return null

  return (
    <QuietSelect
      aria-label={t.chat.model}
      value={chosen?.name}
      onChange={(event) => modelChoice.set(event.target.value)}
    >
      {models.map(({ name }) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </QuietSelect>
  )
}

export function QuietSelect(props: ComponentProps<'select'>) {
  return (
    <NativeSelect
      className="field-sizing-content h-8 max-w-52 border-0 pl-2 text-sm text-muted-foreground shadow-none hover:bg-accent"
      {...props}
    />
  )
}
