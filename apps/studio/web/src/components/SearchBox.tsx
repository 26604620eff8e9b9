import { Search } from 'lucide-react'
import { useEffect, useState } from 'react'
import { Input } from './ui/input'

const PAUSE_MS = 250

/** Reports its text once the typing pauses. */
export function SearchBox({ label, onSearch }: { label: string; onSearch: (text: string) => void }) {
  const [text, setText] = useState('')

  useEffect(() => {
    const timer = setTimeout(() => onSearch(text.trim()), PAUSE_MS)
    return () => clearTimeout(timer)
  }, [text, onSearch])

  return (
    <div className="relative">
      <Search className="pointer-events-none absolute top-1/2 left-3 -translate-y-1/2 text-muted-foreground" />
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        value={text}
        onChange={(event) => setText(event.target.value)}
        className="border-border pl-9 shadow-none"
      />
    </div>
  )
}
