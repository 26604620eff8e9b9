// Lets the user point at an element. The chat's /pick and the builder's Select both use it, so it imports nothing.

/**
 * @typedef {object} PickerOptions
 * @property {(element: Element) => Element | undefined} choose Gives the element that a point on `element` stands for.
 * @property {(element: Element) => void} onPick
 * @property {() => void} onCancel
 */

/** @param {PickerOptions} options */
export function createPicker({ choose, onPick, onCancel }) {
  // It lies over the page, so that the app gets no click, and a disabled control can be picked too.
  const cover = document.createElement('div')
  cover.id = 'frontagent-picker'
  cover.style.cssText = 'all:initial;position:fixed;inset:0;z-index:2147483647;cursor:crosshair'
  // A popover lies over the app's own popovers and dialogs too.
  cover.popover = 'manual'
  const outline = cover.appendChild(document.createElement('div'))
  outline.style.cssText = 'position:fixed;outline:2px solid #4f4cd4;background:#4f4cd422;pointer-events:none'

  /** @param {MouseEvent} event */
  const chosenAt = ({ clientX, clientY }) => {
    const under = document.elementsFromPoint(clientX, clientY).find((element) => !cover.contains(element))
    return under && choose(under)
  }

  /** @param {Element | undefined} element */
  const mark = (element) => {
    outline.hidden = !element
    if (!element) return
    const { x, y, width, height } = element.getBoundingClientRect()
    Object.assign(outline.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` })
  }

  // A modal dialog makes the cover inert, so events are caught at the window and not on the cover.
  /** @param {MouseEvent} event */
  const onPointer = (event) => {
    // A carousel may click its own buttons.
    if (!event.isTrusted) return
    if (!cover.isConnected || (event.target instanceof Element && event.target.closest('[data-picker-controls]'))) return
    // A menu that is open would take the press for one outside it, and close.
    event.stopImmediatePropagation()
    event.preventDefault()
    const element = chosenAt(event)
    mark(element)
    if (event.type === 'click' && element) onPick(element)
  }
  for (const type of /** @type {const} */ (['pointermove', 'pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])) {
    addEventListener(type, onPointer, true)
  }
  addEventListener('keydown', (event) => event.key === 'Escape' && cover.isConnected && onCancel(), true)

  return {
    /** @param {boolean} isOn */
    turn(isOn) {
      mark(undefined)
      cover.remove()
      if (!isOn) return
      document.documentElement.append(cover)
      cover.showPopover()
    },
  }
}
