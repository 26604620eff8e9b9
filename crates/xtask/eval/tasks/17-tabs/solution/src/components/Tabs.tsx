import { useId, useState, type KeyboardEvent, type ReactNode } from 'react'

interface Tab {
  id: string
  title: string
  content: ReactNode
  disabled?: boolean
}

export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }) {
  const prefix = useId()
  const [chosen, setChosen] = useState<string>()
  const enabled = tabs.filter((tab) => !tab.disabled)
  const selected = enabled.find((tab) => tab.id === chosen) ?? enabled[0]

  function move(event: KeyboardEvent) {
    const at = enabled.indexOf(selected)
    const targets: Record<string, number> = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 }
    if (!(event.key in targets)) return
    event.preventDefault()
    const { id } = enabled.at(targets[event.key] % enabled.length)!
    setChosen(id)
    document.getElementById(`${prefix}-tab-${id}`)?.focus()
  }

  return (
    <div>
      <div role="tablist" aria-label={label}>
        {tabs.map((tab) => (
          <button
            key={tab.id}
            type="button"
            role="tab"
            id={`${prefix}-tab-${tab.id}`}
            aria-controls={`${prefix}-panel-${tab.id}`}
            aria-selected={tab === selected}
            tabIndex={tab === selected ? 0 : -1}
            disabled={tab.disabled}
            onClick={() => setChosen(tab.id)}
            onKeyDown={move}
          >
            {tab.title}
          </button>
        ))}
      </div>
      {tabs.map((tab) => (
        <div
          key={tab.id}
          role="tabpanel"
          id={`${prefix}-panel-${tab.id}`}
          aria-labelledby={`${prefix}-tab-${tab.id}`}
          hidden={tab !== selected}
        >
          {tab.content}
        </div>
      ))}
    </div>
  )
}
