import { useMutation, useQuery } from '@tanstack/react-query'
import { Puzzle, Trash2, Upload } from 'lucide-react'
import { useState } from 'react'
import { toast } from 'sonner'
import { removeSkill, skillsQuery, uploadSkills } from '@/api/admin'
import type { Skill } from '@/api/types'
import { ErrorAlert } from '@/components/ErrorAlert'
import { FilePicker } from '@/components/FilePicker'
import { ConfirmDialog } from '@/components/FormDialog'
import { Loaded } from '@/components/Loaded'
import { Badge } from '@/components/ui/badge'
import { BusyButton, IconButton } from '@/components/ui/button'
import { Card, CardList, CardRow } from '@/components/ui/card'
import { Empty } from '@/components/ui/empty'
import { useText } from '@/i18n/language'
import { Section } from './Section'

export function SkillsTab() {
  const { skills: t, tabs } = useText().admin
  const query = useQuery(skillsQuery)
  const upload = useMutation({ mutationFn: uploadSkills, onSuccess: () => toast.success(t.uploaded) })

  const picker = (
    <FilePicker label={t.input} accept=".zip" onPick={([zip]) => upload.mutate(zip)}>
      <BusyButton icon={<Upload />} isBusy={upload.isPending}>
        {t.upload}
      </BusyButton>
    </FilePicker>
  )

  return (
    <Section title={tabs.skills} lead={t.lead} action={picker}>
      <ErrorAlert error={upload.error} />
      <Loaded query={query}>
        {({ skills }) =>
          skills.length === 0 ? (
            <Card>
              <Empty icon={Puzzle} title={t.none} />
            </Card>
          ) : (
            <CardList>
              {skills.map((skill) => (
                <SkillRow key={skill.name} skill={skill} />
              ))}
            </CardList>
          )
        }
      </Loaded>
    </Section>
  )
}

function SkillRow({ skill: { name, description, isBuiltIn } }: { skill: Skill }) {
  const { admin, remove } = useText()
  const t = admin.skills
  const [isRemoving, setIsRemoving] = useState(false)

  return (
    <CardRow>
      <div className="min-w-0 flex-1 wrap-anywhere">
        <h3 className="flex items-center gap-2 font-medium">
          {name}
          {isBuiltIn && <Badge>{t.builtIn}</Badge>}
        </h3>
        <p className="mt-0.5 text-muted-foreground">{description}</p>
      </div>
      {!isBuiltIn && (
        <IconButton label={t.removeNamed(name)} onClick={() => setIsRemoving(true)}>
          <Trash2 />
        </IconButton>
      )}
      {isRemoving && (
        <ConfirmDialog
          title={t.removeTitle}
          description={t.removeHint(name)}
          submitLabel={remove}
          action={() => removeSkill(name)}
          onClose={() => setIsRemoving(false)}
        />
      )}
    </CardRow>
  )
}
