import { use, useState, type ComponentProps } from 'react'
import { fileUrl } from '@/api/conversations'
import { WorkspaceContext } from './context'
import { isPicture, resolveTarget } from './target'

export function MarkdownLink({ href = '', id, children }: ComponentProps<'a'>) {
  const workspace = use(WorkspaceContext)
  const target = resolveTarget(href, workspace)

  if (target?.kind === 'web')
    return (
      <a href={target.url} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
    )
  if (target?.kind === 'anchor')
    return (
      <a href={target.url} id={id} rel="noopener noreferrer">
        {children}
      </a>
    )
  if (target?.kind === 'file' && workspace) {
    return (
      <a href={fileUrl(workspace, target.path)} download rel="noopener noreferrer">
        {children}
      </a>
    )
  }
  return <span>{children}</span>
}

/** Only workspace files load. Fetching any other address could carry the conversation out in its URL. */
export function MarkdownImage({ src = '', alt }: ComponentProps<'img'>) {
  const workspace = use(WorkspaceContext)
  const [hasFailed, setHasFailed] = useState(false)
  const target = resolveTarget(src, workspace)

  if (hasFailed || !workspace || target?.kind !== 'file' || !isPicture(target.path)) {
    return <MarkdownLink href={src}>{alt || src}</MarkdownLink>
  }
  return (
    <img
      src={fileUrl(workspace, target.path)}
      alt={alt || target.path}
      onError={() => setHasFailed(true)}
      className="max-h-120 max-w-full rounded-xl border"
    />
  )
}
