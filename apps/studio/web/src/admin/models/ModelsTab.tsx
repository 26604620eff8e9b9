import { Boxes, Plus } from 'lucide-react'
import { useState } from 'react'
import type { AdminSettings, ModelEntry } from '@/api/types'
import { Button } from '@/components/ui/button'
import { Card, CardList } from '@/components/ui/card'
import { Empty } from '@/components/ui/empty'
import { useText } from '@/i18n/language'
import { Section } from '../Section'
import { ModelDialog } from './ModelDialog'
import { ModelRow } from './ModelRow'

export function ModelsTab({ settings }: { settings: AdminSettings }) {
  const { models: t, admin } = useText()
  const [editing, setEditing] = useState<{ model?: ModelEntry }>()

  return (
    <Section
      title={admin.tabs.models}
      lead={t.lead}
      action={
        <Button onClick={() => setEditing({})}>
          <Plus />
          {t.add}
        </Button>
      }
    >
      {settings.models.length === 0 ? (
        <Card>
          <Empty icon={Boxes} title={t.none} hint={t.noneHint} />
        </Card>
      ) : (
        <CardList>
          {settings.models.map((model, index) => (
            <ModelRow
              key={model.name}
              model={model}
              isDefault={index === 0}
              onEdit={() => setEditing({ model })}
            />
          ))}
        </CardList>
      )}
      {editing && (
        <ModelDialog settings={settings} model={editing.model} onClose={() => setEditing(undefined)} />
      )}
    </Section>
  )
}
