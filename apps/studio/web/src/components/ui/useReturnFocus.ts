import { useState } from 'react'

/** Radix returns focus only to a Trigger. Our overlays have none: they open by being mounted. */
export function useReturnFocus() {
  const [opener] = useState(() => {
    // A menu's item is gone by the time that the overlay closes, but the menu's button isn't.
    const menuButton = document.activeElement?.closest('[role=menu]')?.getAttribute('aria-labelledby')
    return menuButton ? document.getElementById(menuButton) : document.activeElement
  })

  return (event: Event) => {
    event.preventDefault()
    const target = opener?.isConnected ? opener : document.querySelector('[data-focus-fallback]')
    if (target instanceof HTMLElement) target.focus()
  }
}
