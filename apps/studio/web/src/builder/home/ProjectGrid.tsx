import { AppWindow, Ellipsis, Gamepad2, Pencil, Trash2 } from 'lucide-react'
import { useEffect, useState } from 'react'
import { Link } from 'wouter'
import { deleteProject, PROJECT_LISTS, renameProject } from '@/api/projects'
import { queryClient } from '@/api/queryClient'
import type { ProjectSummary } from '@/api/types'
import { ConfirmDialog, FormDialog } from '@/components/FormDialog'
import { IconButton } from '@/components/ui/button'
import {
  DropdownMenu,
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuTrigger,
} from '@/components/ui/dropdown-menu'
import { Field } from '@/components/ui/field'
import { Input } from '@/components/ui/input'
import { formatCompact, formatDate } from '@/i18n/format'
import { useText } from '@/i18n/language'
import { isGame, pageOf, thumbnailOf } from '../kinds'

const BUSY_POLL_MS = 3000

export function ProjectGrid({ projects }: { projects: ProjectSummary[] }) {
  const isAnyBusy = projects.some(({ isBusy }) => isBusy)
  useEffect(() => {
    if (!isAnyBusy) return
    const timer = setInterval(() => {
      if (document.hidden) return
      void queryClient.invalidateQueries({ queryKey: PROJECT_LISTS }, { cancelRefetch: false })
    }, BUSY_POLL_MS)
    return () => clearInterval(timer)
  }, [isAnyBusy])

  return (
    <ul className="grid grid-cols-[repeat(auto-fill,minmax(16rem,1fr))] gap-4">
      {projects.map((project) => (
        <ProjectTile key={project.id} project={project} />
      ))}
    </ul>
  )
}

function ProjectTile({ project }: { project: ProjectSummary }) {
  const t = useText()
  const [dialog, setDialog] = useState<'rename' | 'delete'>()
  const { id, tokens, updatedAt } = project
  const thumbnailUrl = thumbnailOf(project)
  const title = project.title || t.builder.untitled
  const [words, Icon] = isGame(project) ? [t.games, Gamepad2] : [t.builder, AppWindow]
  const close = () => setDialog(undefined)
  return (
    <li className="relative rounded-xl border bg-card shadow-xs transition-shadow hover:shadow-md">
      <Link href={pageOf(project)} className="block overflow-hidden rounded-xl">
        <span className="grid aspect-16/10 place-items-center overflow-hidden border-b bg-muted text-muted-foreground">
          {thumbnailUrl ? (
            <img
              src={thumbnailUrl}
              alt=""
              loading="lazy"
              className="aspect-16/10 w-full object-cover object-top"
            />
          ) : (
            <Icon className="size-8" strokeWidth={1.25} />
          )}
        </span>
        <span className="block truncate pt-3 pr-14 pl-3.5 font-medium">{title}</span>
        <span className="block truncate pt-0.5 pr-14 pb-3 pl-3.5 text-xs text-muted-foreground">
          {project.isBusy ? words.working : formatDate(updatedAt, t.locale)} ·{' '}
          {t.builder.tokens(formatCompact(tokens, t.locale))}
        </span>
      </Link>
      <DropdownMenu>
        <DropdownMenuTrigger asChild>
          <IconButton label={t.builder.actionsFor(title)} className="absolute right-2 bottom-3.5">
            <Ellipsis />
          </IconButton>
        </DropdownMenuTrigger>
        <DropdownMenuContent align="end">
          <DropdownMenuItem onSelect={() => setDialog('rename')}>
            <Pencil />
            {t.chat.rename}
          </DropdownMenuItem>
          <DropdownMenuItem className="text-destructive" onSelect={() => setDialog('delete')}>
            <Trash2 />
            {t.delete}
          </DropdownMenuItem>
        </DropdownMenuContent>
      </DropdownMenu>
      {dialog === 'rename' && (
        <FormDialog
          title={words.renameTitle}
          action={(field) => renameProject(id, field('title'))}
          onClose={close}
        >
          <Field label={t.chat.title}>
            <Input name="title" defaultValue={project.title} autoComplete="off" required />
          </Field>
        </FormDialog>
      )}
      {dialog === 'delete' && (
        <ConfirmDialog
          title={words.deleteTitle}
          description={t.builder.deleteHint(title, project.hasDatabase)}
          submitLabel={t.delete}
          action={() => deleteProject(id)}
          onClose={close}
        />
      )}
    </li>
  )
}
