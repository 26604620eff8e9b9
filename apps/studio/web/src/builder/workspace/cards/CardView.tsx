import type { Card, Refusal } from '@/api/types'
import { Alert } from '@/components/ui/alert'
import { Badge } from '@/components/ui/badge'
import { Spinner } from '@/components/ui/spinner'
import { describeProblem } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { Markdown } from '@/markdown/Markdown'
import { useMe } from '@/shell/session'
import { StoredPicture } from '../../pictures/StoredPicture'
import { RoleAvatar, ROLES } from '../../roles'
import { useWorkspace } from '../context'
import { Features } from './Features'
import { SourceLink, UserWords } from './parts'
import { Prompts } from './Prompts'
import { Race, Review } from './results'
import { Trial } from './Trial'
import { Tree, Work } from './work'

/** Longer than this, a role's words are a document, and start folded. */
const LONG_TEXT = 600

export function CardView({ card }: { card: Card }) {
  const t = useText().builder
  const { models } = useMe()
  const { speaker, status, text, body, problem } = card
  if (speaker === 'user') {
    return (
      <UserWords text={text}>
        {body.type === 'words' && <Pictures hashes={body.pictures} />}
        {body.type === 'words' && body.target && <SourceLink {...body.target} />}
      </UserWords>
    )
  }
  const words = <Markdown text={text} isGrowing={false} />
  return (
    <li className="group flex animate-appear gap-2.5">
      <div className="flex flex-col items-center">
        <RoleAvatar who={speaker} />
        <span className="my-1 w-px flex-1 bg-border group-last:hidden" />
      </div>
      <div className="flex min-w-0 flex-1 flex-col gap-2 pb-4 [&_.markdown]:text-sm [&_.markdown]:leading-6">
        <div className="flex h-7 items-center gap-2 text-xs text-muted-foreground">
          <h2 className="text-sm font-semibold text-foreground">{ROLES[speaker].name}</h2>
          <span className="shrink-0">{t.roles[speaker].title}</span>
          <span className="ml-auto truncate">{models.length > 1 && card.model}</span>
          {card.lane !== null && <Badge>{t.lane(card.lane)}</Badge>}
          {status === 'running' && <Spinner className="text-primary" />}
          {status === 'waiting' && <Badge variant="default">{t.status.waiting}</Badge>}
          {(status === 'stopped' || status === 'skipped') && <Badge>{t.status[status]}</Badge>}
        </div>
        {status === 'running' && body.type === 'words' && (
          <p className="text-muted-foreground">{t.roles[speaker].busy}</p>
        )}
        {body.type === 'work' && text.length > LONG_TEXT ? (
          <details>
            <summary className="text-muted-foreground pointer-coarse:py-3">{t.readDocument}</summary>
            {words}
          </details>
        ) : (
          text && words
        )}
        <Body card={card} />
        {problem && <Problem problem={problem} />}
      </div>
    </li>
  )
}

function Body({ card }: { card: Card }) {
  const { body } = card
  switch (body.type) {
    case 'prompts':
      return <Prompts card={card} body={body} />
    case 'features':
      return <Features card={card} body={body} />
    case 'tree':
      return <Tree body={body} />
    case 'work':
      return <Work card={card} body={body} />
    case 'trial':
      return <Trial card={card} body={body} />
    case 'review':
      return <Review body={body} />
    case 'race':
      return <Race card={card} body={body} />
    case 'words':
    case 'game':
      return null
  }
}

function Pictures({ hashes }: { hashes: string[] }) {
  const t = useText().builder.pictures
  const { id } = useWorkspace().project
  if (hashes.length === 0) return null
  return (
    <div className="mt-1.5 flex flex-wrap justify-end gap-1.5">
      {hashes.map((hash, index) => (
        <StoredPicture key={index} projectId={id} hash={hash} alt={t.sent(index + 1)} className="h-24 w-32" />
      ))}
    </div>
  )
}

function Problem({ problem }: { problem: Refusal }) {
  const { summary, cause } = describeProblem(problem, useText())
  return (
    <Alert variant="destructive" cause={cause}>
      {summary}
    </Alert>
  )
}
