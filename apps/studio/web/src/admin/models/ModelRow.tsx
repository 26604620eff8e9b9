import { useMutation } from '@tanstack/react-query'
import { Pencil, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { changeSettings, removeModel, testModel } from '@/api/admin'
import type { ModelEntry } from '@/api/types'
import { ErrorAlert } from '@/components/ErrorAlert'
import { ConfirmDialog } from '@/components/FormDialog'
import { Alert } from '@/components/ui/alert'
import { Badge } from '@/components/ui/badge'
import { BusyButton, Button, IconButton } from '@/components/ui/button'
import { CardRow } from '@/components/ui/card'
import { toastError } from '@/i18n/describeError'
import { formatCompact } from '@/i18n/format'
import { useText } from '@/i18n/language'

export function ModelRow({
  model,
  isDefault,
  onEdit,
}: {
  model: ModelEntry
  isDefault: boolean
  onEdit: () => void
}) {
  const { models: t, locale, remove } = useText()
  const { name } = model
  const [isRemoving, setIsRemoving] = useState(false)
  const test = useMutation({ mutationFn: () => testModel(name) })

  function edit() {
    test.reset()
    onEdit()
  }

  return (
    <CardRow className="flex-wrap">
      <div className="min-w-0 flex-1 basis-64 wrap-anywhere">
        <h3 className="flex items-center gap-2 font-medium">
          {name}
          {isDefault && <Badge variant="default">{t.isDefault}</Badge>}
        </h3>
        <p className="mt-0.5 text-muted-foreground">
          {[model.provider, model.model, model.baseUrl].filter(Boolean).join(' · ')}
        </p>
        <div className="mt-2 flex flex-wrap gap-1.5">
          <Badge>{t.context(formatCompact(model.contextTokens, locale))}</Badge>
          {model.seesImages && <Badge>{t.seesImages}</Badge>}
          {model.hasKey && <Badge>{t.hasKey}</Badge>}
          {model.isFromEnvironment && <Badge>{t.fromEnvironment}</Badge>}
        </div>
      </div>
      <div className="flex items-center gap-1.5">
        {!isDefault && (
          <Button
            variant="outline"
            size="sm"
            aria-label={t.makeDefaultNamed(name)}
            onClick={() => changeSettings({ defaultModel: name }).catch(toastError)}
          >
            {t.makeDefault}
          </Button>
        )}
        <BusyButton
          variant="outline"
          size="sm"
          aria-label={t.testNamed(name)}
          isBusy={test.isPending}
          onClick={() => test.mutate()}
        >
          {t.test}
        </BusyButton>
        {!model.isFromEnvironment && (
          <>
            <IconButton label={t.editNamed(name)} onClick={edit}>
              <Pencil />
            </IconButton>
            <IconButton label={t.removeNamed(name)} onClick={() => setIsRemoving(true)}>
              <Trash2 />
            </IconButton>
          </>
        )}
      </div>
      {test.isSuccess && (
        <Alert variant="success" className="w-full">
          {t.answered}
        </Alert>
      )}
      <ErrorAlert error={test.error} className="w-full" />
      {isRemoving && (
        <ConfirmDialog
          title={t.removeTitle}
          description={t.removeHint(name)}
          submitLabel={remove}
          action={() => removeModel(name)}
          onClose={() => setIsRemoving(false)}
        />
      )}
    </CardRow>
  )
}
