import { pictureUrl } from '@/api/projects'
import { cn } from '@/components/ui/cn'

type Props = { projectId: string; hash: string; alt: string; className?: string }

/** One of a project's pictures, which opens at full size in a new tab. */
export function StoredPicture({ projectId, hash, alt, className }: Props) {
  const url = pictureUrl(projectId, hash)
  return (
    <a href={url} target="_blank" rel="noopener noreferrer" className="block rounded-lg">
      <img src={url} alt={alt} className={cn('rounded-lg border bg-muted object-cover object-top', className)} />
    </a>
  )
}
