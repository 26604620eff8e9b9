import { useMutation } from '@tanstack/react-query'
import { Image, Trash2, Upload } from 'lucide-react'
import { toast } from 'sonner'
import { setImage, type SiteImage } from '@/api/admin'
import type { AdminSettings } from '@/api/types'
import { ErrorAlert } from '@/components/ErrorAlert'
import { FilePicker } from '@/components/FilePicker'
import { BusyButton, IconButton } from '@/components/ui/button'
import { CardList, CardRow } from '@/components/ui/card'
import { Field } from '@/components/ui/field'
import { Input } from '@/components/ui/input'
import { formatBytes } from '@/i18n/format'
import { useText } from '@/i18n/language'
import { useSite } from '@/shell/session'
import { Section } from './Section'
import { SettingsForm } from './SettingsForm'

const MAX_IMAGE_BYTES = 5 * 1024 * 1024

export function BrandingTab({ settings }: { settings: AdminSettings }) {
  const t = useText().admin
  const site = useSite()

  return (
    <Section title={t.tabs.branding} lead={t.branding.lead}>
      <SettingsForm read={(field) => ({ name: field('name').trim(), githubUrl: field('githubUrl').trim() })}>
        <Field label={t.branding.name}>
          <Input name="name" defaultValue={settings.name} autoComplete="off" required />
        </Field>
        <Field label={t.branding.github} hint={t.branding.githubHint}>
          <Input name="githubUrl" type="url" defaultValue={settings.githubUrl} autoComplete="off" />
        </Field>
      </SettingsForm>
      <CardList>
        <ImageRow image="favicon" url={site.faviconUrl} />
        <ImageRow image="background" url={site.backgroundUrl} />
      </CardList>
    </Section>
  )
}

function ImageRow({ image, url }: { image: SiteImage; url: string | null }) {
  const t = useText()
  const labels = t.admin.branding[image]
  const change = useMutation({
    mutationFn: (file: File | undefined) => setImage(image, file),
    onSuccess: () => toast.success(t.saved),
  })

  function upload([file]: [File, ...File[]]) {
    if (file.size > MAX_IMAGE_BYTES) toast.error(t.fileTooLarge(file.name, formatBytes(MAX_IMAGE_BYTES)))
    else change.mutate(file)
  }

  return (
    <CardRow className="flex-wrap">
      <div className="grid size-14 shrink-0 place-items-center overflow-hidden rounded-lg border bg-muted text-muted-foreground">
        {url ? (
          <img
            src={url}
            alt=""
            className={image === 'favicon' ? 'size-8 object-contain' : 'size-14 object-cover'}
          />
        ) : (
          <Image />
        )}
      </div>
      <div className="flex-1 basis-44">
        <h3 className="font-medium">{labels.title}</h3>
        <p className="text-muted-foreground">{t.admin.branding.formats}</p>
      </div>
      <div className="flex gap-1.5">
        <FilePicker label={labels.input} accept=".png,.jpg,.jpeg,.gif,.webp,.svg,.ico" onPick={upload}>
          <BusyButton variant="outline" size="sm" icon={<Upload />} isBusy={change.isPending}>
            {labels.upload}
          </BusyButton>
        </FilePicker>
        {url && (
          <IconButton label={labels.remove} onClick={() => change.mutate(undefined)}>
            <Trash2 />
          </IconButton>
        )}
      </div>
      <ErrorAlert error={change.error} className="w-full" />
    </CardRow>
  )
}
