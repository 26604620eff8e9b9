type Change = { type: 'conversation'; id: string } | { type: 'signed_out' }

const channel = new BroadcastChannel('studio')

/** Reaches the studio's other windows and tabs in this browser, but not this one. */
export function tellOtherWindows(change: Change) {
  channel.postMessage(change)
}

export function onChangeInOtherWindow(listener: (change: Change) => void) {
  channel.addEventListener('message', (event: MessageEvent<Change>) => listener(event.data))
}
