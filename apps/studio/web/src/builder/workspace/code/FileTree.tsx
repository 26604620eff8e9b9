import { File, Folder } from 'lucide-react'
import { useText } from '@/i18n/language'

type Props = {
  paths: string[]
  prefix?: string
  current: string
  unsaved: string[]
  onOpen: (path: string) => void
}

const ROW =
  'flex h-7 w-full items-center gap-1.5 rounded-md px-1.5 text-[0.8125rem] -outline-offset-2 hover:bg-accent pointer-coarse:h-11'

/** Folders first. */
export function FileTree({ prefix = '', ...props }: Props) {
  const t = useText().builder.code
  const names = props.paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length))
  const folders = new Set(names.flatMap((name) => /^[^/]+(?=\/)/.exec(name) ?? []))
  return (
    <ul className={prefix && 'ml-3 border-l pl-1'}>
      {[...folders].map((folder) => (
        <li key={`${folder}/`}>
          <details open>
            <summary className={ROW}>
              <Folder className="size-3.5 text-muted-foreground" />
              <span className="truncate">{folder}</span>
            </summary>
            <FileTree {...props} prefix={`${prefix}${folder}/`} />
          </details>
        </li>
      ))}
      {names
        .filter((name) => !name.includes('/'))
        .map((name) => (
          <li key={name}>
            <button
              type="button"
              aria-current={prefix + name === props.current}
              className={`${ROW} aria-[current=true]:bg-accent aria-[current=true]:font-medium`}
              onClick={() => props.onOpen(prefix + name)}
            >
              <File className="size-3.5 text-muted-foreground" />
              <span className="truncate">{name}</span>
              {props.unsaved.includes(prefix + name) && (
                <span
                  role="img"
                  aria-label={t.unsaved}
                  className="ml-auto size-1.5 shrink-0 rounded-full bg-primary"
                />
              )}
            </button>
          </li>
        ))}
    </ul>
  )
}
