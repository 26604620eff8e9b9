// The bar and the picker that /pick shows. The server asks again and again until the user has chosen.

import { createPicker } from './picker.js'
import { refOf } from './refs.js'

/** @type {{ isBrowsing: boolean, picked?: Element, isCancelled?: boolean, show: () => void, hide: () => void } | undefined} */
let picking

const BAR_STYLE = `all:initial;position:fixed;inset:auto auto 16px 50%;translate:-50%;z-index:2147483647;display:flex;gap:12px;
  align-items:center;padding:8px 8px 8px 16px;border-radius:10px;background:#1d1b2e;color:#fff;box-shadow:0 4px 16px #0005;
  font:14px system-ui,sans-serif;white-space:nowrap`
const BUTTON_STYLE = 'all:initial;padding:6px 12px;border-radius:6px;background:#4f4cd4;color:#fff;font:inherit;cursor:pointer'

/** @param {boolean} isBrowsing */
function startPicking(isBrowsing) {
  const bar = document.createElement('div')
  bar.style.cssText = BAR_STYLE
  bar.popover = 'manual'
  bar.dataset.pickerControls = ''
  const hint = bar.appendChild(document.createElement('span'))
  const button = bar.appendChild(document.createElement('button'))
  button.style.cssText = BUTTON_STYLE

  /** @type {NonNullable<typeof picking>} */
  const state = {
    isBrowsing,
    show() {
      hint.textContent = state.isBrowsing ? 'Go to what you mean, and press Alt+P.' : 'Click the element that you mean. Esc cancels.'
      button.textContent = state.isBrowsing ? 'Pick' : 'Use the page first'
      picker.turn(!state.isBrowsing)
      document.documentElement.append(bar)
      bar.showPopover()
    },
    hide() {
      picker.turn(false)
      bar.remove()
    },
  }
  const picker = createPicker({
    choose: (element) => element.closest('svg') ?? element,
    onPick: (element) => (state.picked = element),
    onCancel: () => (state.isCancelled = true),
  })

  /** @param {Event} event */
  const onBar = (event) => {
    const isShortcut = event instanceof KeyboardEvent && event.altKey && event.code === 'KeyP'
    if (!bar.isConnected || (!isShortcut && (event instanceof KeyboardEvent || event.target !== button))) return
    // The page must not hear of it, or it would close the menu that the user has just opened.
    event.stopImmediatePropagation()
    event.preventDefault()
    if (!isShortcut && event.type !== 'click') return
    state.isBrowsing = !state.isBrowsing
    state.show()
  }
  for (const type of ['pointerdown', 'mousedown', 'click', 'keydown']) addEventListener(type, onBar, true)
  state.show()
  return state
}

/** `isBrowsing` is what the last document said, as the user may have gone to another page. @param {{ isBrowsing: boolean }} request */
export function pollPick({ isBrowsing }) {
  picking ??= startPicking(isBrowsing)
  const { picked, isCancelled = false } = picking
  const answer = { isBrowsing: picking.isBrowsing, isCancelled, selector: picked && refOf(picked) }
  if (picked || isCancelled) {
    picking.hide()
    picking = undefined
  }
  return answer
}
