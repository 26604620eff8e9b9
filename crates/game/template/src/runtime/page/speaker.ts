import { packedUrl } from '../pack/load'
import { element, glyph } from './element'

const STORAGE_KEY = 'game.muted'

/** Plays the pack's sounds, and owns the button that mutes them. */
export class Speaker {
  readonly button = element('button', 'mute')
  private isMuted = remembered()
  private context?: AudioContext
  private readonly buffers = new Map<string, Promise<AudioBuffer>>()

  constructor(language: string) {
    this.button.ariaLabel = language.startsWith('zh') ? '静音' : 'Mute'
    this.button.addEventListener('click', () => {
      this.isMuted = !this.isMuted
      remember(this.isMuted)
      this.show()
    })
    this.show()
  }

  /** A sound that is missing or can't be played is no reason to stop a game. */
  play(id: string) {
    const url = packedUrl(`sounds/${id}.wav`)
    if (url && !this.isMuted) this.start(url).catch(() => {})
  }

  private async start(url: string) {
    // Made late, because browsers warn about audio that starts before the first click.
    const context = (this.context ??= new AudioContext())
    if (!this.buffers.has(url)) {
      const bytes = fetch(url).then((response) => response.arrayBuffer())
      this.buffers.set(
        url,
        bytes.then((data) => context.decodeAudioData(data)),
      )
    }
    const source = new AudioBufferSourceNode(context, { buffer: await this.buffers.get(url) })
    source.connect(new GainNode(context, { gain: 0.6 })).connect(context.destination)
    source.start()
    await context.resume()
  }

  private show() {
    this.button.ariaPressed = String(this.isMuted)
    this.button.replaceChildren(glyph(this.isMuted ? 'muted' : 'sound'))
  }
}

function remembered(): boolean {
  try {
    return localStorage.getItem(STORAGE_KEY) === 'true'
  } catch {
    return false
  }
}

function remember(isMuted: boolean) {
  try {
    localStorage.setItem(STORAGE_KEY, String(isMuted))
  } catch {
    // Some frames have no storage. The choice then lasts until the page is closed.
  }
}
