import type { KeyboardEvent } from 'react'

/** Whether this key sends what was typed. A phone has no Shift+Enter, so there Enter breaks the line. */
export function isSendKey(event: KeyboardEvent) {
  // Safari reports the Enter that ends a composition only by this key code.
  const isComposing = event.nativeEvent.isComposing || event.keyCode === 229
  if (event.key !== 'Enter' || event.shiftKey || isComposing) return false
  return event.ctrlKey || event.metaKey || !matchMedia('(pointer: coarse)').matches
}
