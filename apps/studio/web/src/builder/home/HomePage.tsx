import { useMutation } from '@tanstack/react-query'
import {
  ChartColumn,
  Gamepad2,
  GraduationCap,
  ListChecks,
  PanelsTopLeft,
  ShoppingBag,
  Wrench,
} from 'lucide-react'
import { useEffect } from 'react'
import { useLocation } from 'wouter'
import { createProject, deleteProject, instruct, keepSpare } from '@/api/projects'
import { QuietSelect } from '@/chat/composer/ReplyOptions'
import { Button } from '@/components/ui/button'
import { toastError } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { PageHeader } from '@/shell/Shell'
import { useDraft } from '@/state/draft'
import { useStore } from '@/state/store'
import { instructionOf, modeChoice } from '../choices'
import { STARTERS, starterThumbnail } from '../kinds'
import { uploadPictures, usePictureDraft, type Picture } from '../pictures/draft'
import { PromptBox } from '../PromptBox'
import { ALL_ROLES, RoleAvatar } from '../roles'

const USUAL_FRAMEWORK = 'React'
const FRAMEWORKS = [USUAL_FRAMEWORK, 'Vue', 'Svelte']
const CATEGORIES = [
  ['tracker', ListChecks],
  ['dashboard', ChartColumn],
  ['landing', PanelsTopLeft],
  ['shop', ShoppingBag],
  ['tool', Wrench],
  ['game', Gamepad2],
  ['learning', GraduationCap],
] as const

export function HomePage() {
  const t = useText().builder
  const [, navigate] = useLocation()
  const [text, setText] = useDraft('newApp.text', '')
  const [template, setTemplate] = useDraft('newApp.framework', USUAL_FRAMEWORK)
  const [pictures, pictureDraft] = usePictureDraft('newApp')
  const mode = useStore(modeChoice)
  const open = ({ id }: { id: string }) => navigate(`/build/${id}`)
  const starting = useMutation({ mutationFn: createProject, onSuccess: open, onError: toastError })
  const sending = useMutation({
    mutationFn: () => begin(template, text.trim() || t.pictures.request, pictures),
    onSuccess(project) {
      open(project)
      setText('')
      setTemplate(USUAL_FRAMEWORK)
      pictureDraft.set([])
    },
  })
  // Without a spare, the first preview only takes longer.
  useEffect(() => void keepSpare({ template }).catch(() => {}), [template])

  /** An idea takes the place of another idea, and goes below anything that the user has typed. */
  function suggest(idea: string) {
    const ideas = Object.values(t.categories).map(({ prompt }) => prompt)
    const typed = text.split('\n').filter((line) => !ideas.includes(line))
    setText(`${typed.join('\n').trimEnd()}\n${idea}`.trimStart())
  }

  return (
    <div className="flex min-w-0 flex-1 flex-col overflow-y-auto">
      <PageHeader title={t.newApp} />
      <div className="m-auto w-full max-w-3xl px-4 pt-4 pb-14 sm:px-6">
        <div className="flex justify-center gap-1.5">
          {ALL_ROLES.map((role) => (
            <RoleAvatar key={role} who={role} className="size-10 *:size-4.5" />
          ))}
        </div>
        <h2 className="mt-5 text-center text-2xl font-semibold tracking-tight sm:text-3xl">{t.welcome}</h2>
        <p className="mt-2 mb-7 text-center text-[0.9375rem] text-balance text-muted-foreground">
          {t.modes[mode].hint}
        </p>
        <PromptBox
          text={text}
          pictureDraft={pictureDraft}
          placeholder={t.describe}
          isSending={sending.isPending}
          error={sending.error}
          onChange={setText}
          onSend={sending.mutate}
          options={
            <QuietSelect
              aria-label={t.framework}
              value={template}
              onChange={({ target }) => setTemplate(target.value)}
            >
              {FRAMEWORKS.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </QuietSelect>
          }
        />
        <div role="group" aria-label={t.ideas} className="mt-4 flex flex-wrap justify-center gap-2">
          {CATEGORIES.map(([name, Icon]) => (
            <Button
              key={name}
              variant="outline"
              size="sm"
              className="rounded-full font-normal"
              onClick={() => suggest(t.categories[name].prompt)}
            >
              <Icon className="text-primary" />
              {t.categories[name].title}
            </Button>
          ))}
        </div>
        <h3 className="mt-12 mb-3 font-medium">{t.templates}</h3>
        <div className="grid gap-3 sm:grid-cols-3">
          {STARTERS.map((name) => (
            <button
              key={name}
              type="button"
              disabled={starting.isPending}
              onClick={() => starting.mutate({ template: name, title: t.starters[name].title })}
              className="flex flex-col overflow-hidden rounded-xl border bg-card text-left shadow-xs transition-shadow hover:shadow-md"
            >
              <img
                src={starterThumbnail(name)}
                alt=""
                className="aspect-16/10 w-full border-b bg-muted object-cover object-top"
              />
              <span className="px-3 pt-3 font-medium">{t.starters[name].title}</span>
              <span className="px-3 pt-0.5 pb-3 text-muted-foreground">{t.starters[name].hint}</span>
            </button>
          ))}
        </div>
      </div>
    </div>
  )
}

/** A message that is refused leaves no empty project behind. */
async function begin(template: string, text: string, pictures: Picture[]) {
  const project = await createProject({ template })
  try {
    const hashes = await uploadPictures(project.id, pictures)
    await instruct(project.id, { ...instructionOf(text), pictures: hashes })
  } catch (error) {
    await deleteProject(project.id).catch(() => {})
    throw error
  }
  return project
}
