import type { Art } from '../pack/load'
import type { Box } from '../pack/types'
import { words } from '../pack/words'
import type { GameEvent } from '../rules/state'
import type { Session } from '../session'
import { coloursOf } from '../view/colours'
import { element } from './element'
import './page.css'
import { dialogue, endScreen, titleScreen } from './screens'
import { Speaker } from './speaker'

/** A player who is clicking fast mustn't skip a screen unseen. */
const GUARD_MILLISECONDS = 450
const MOST_TOASTS = 3

/** All that is HTML around and over the canvas: what is read rather than played. */
export class Page {
  /** Has the game's proportions, and holds the canvas. */
  readonly frame = element('div', 'frame')
  private readonly toasts = element('div', 'toasts')
  private readonly hint = element('div', 'hint')
  private readonly reducedMotion = matchMedia('(prefers-reduced-motion: reduce)')
  private readonly session: Session
  private readonly art: Art
  private readonly speaker: Speaker
  private readonly isPlaytest: boolean
  private screen?: HTMLElement
  private hintTimer?: number

  constructor(main: HTMLElement, session: Session, art: Art, isPlaytest: boolean) {
    const { pack } = session
    this.session = session
    this.art = art
    this.isPlaytest = isPlaytest
    this.speaker = new Speaker(pack.language)

    document.title = words(pack, session.state.values, 'title') || document.title
    document.documentElement.lang = pack.language
    const variables = { ...coloursOf(pack.theme), width: pack.width, height: pack.height }
    for (const [name, value] of Object.entries(variables))
      document.body.style.setProperty(`--${name}`, String(value))

    this.toasts.role = 'status'
    this.hint.hidden = true
    this.frame.append(this.toasts, this.hint)
    // The mute button has a strip of its own, as a pack may use every pixel of the frame.
    const strip = element('div', 'strip', element('h1', '', document.title), this.speaker.button)
    main.classList.toggle('still', isPlaytest)
    main.replaceChildren(this.frame, strip)

    session.listen((event) => this.hear(event))
    this.open(titleScreen(session, art), () => session.begin(), 0)
  }

  /** Whether things should hold still. */
  get isCalm(): boolean {
    return this.isPlaytest || this.reducedMotion.matches
  }

  /** The button of the title screen, the dialogue or the end screen, whichever is open. */
  get button(): HTMLElement | undefined {
    return this.screen?.querySelector('button') ?? undefined
  }

  toast(text: string) {
    if (!text) return
    const toast = element('div', 'toast', text)
    this.toasts.append(toast)
    if (this.toasts.children.length > MOST_TOASTS) this.toasts.firstChild!.remove()
    setTimeout(() => toast.remove(), readingTime(text))
  }

  hideHint() {
    this.hint.hidden = true
  }

  clearPassing() {
    this.hideHint()
    this.toasts.replaceChildren()
  }

  private hear(event: GameEvent) {
    const { session, art } = this
    const text = (key?: string | null) => words(session.pack, session.state.values, key)
    switch (event.type) {
      case 'began':
        this.clearPassing()
        return this.close()
      case 'dismissed':
        return this.close()
      case 'scene':
        return this.hideHint()
      case 'sound':
        return this.speaker.play(event.sound)
      case 'refused':
        return this.speaker.play('denied')
      case 'accepted': {
        const { hint, target, object } = event.binding
        if (hint) this.showHint(text(hint), session.pack.object.get(target ?? object)!)
        return
      }
      case 'step':
        if (event.step.kind === 'say') this.open(dialogue(session, art, event.step), () => session.dismiss())
        if (event.step.kind === 'toast') this.toast(text(event.step.text))
        return
      case 'ended':
        this.clearPassing()
        this.speaker.play(session.state.goal!.outcome === 'win' ? 'win' : 'lose')
        return this.open(endScreen(session, art), () => session.begin(), GUARD_MILLISECONDS * 2)
    }
  }

  private open(screen: HTMLElement, leave: () => void, guard = GUARD_MILLISECONDS) {
    this.close()
    this.hideHint()
    this.screen = screen
    this.frame.append(screen)
    const openedAt = performance.now()
    this.button!.addEventListener('click', () => {
      if (this.isPlaytest || performance.now() - openedAt >= guard) leave()
    })
    // A framed game mustn't take the keyboard from the page around it.
    if (document.hasFocus()) this.button!.focus({ preventScroll: true, focusVisible: false } as FocusOptions)
  }

  private close() {
    this.screen?.remove()
    this.screen = undefined
  }

  /** Over the object if there is room, or else under it, and always within the frame. */
  private showHint(text: string, box: Box) {
    const { hint, frame } = this
    const scale = frame.clientWidth / this.session.pack.width
    hint.textContent = text
    hint.hidden = false
    const within = (value: number, room: number) => `${Math.max(4, Math.min(room - 4, value))}px`
    const above = (box.y - box.height / 2) * scale - hint.offsetHeight - 8
    const below = (box.y + box.height / 2) * scale + 8
    hint.style.left = within(box.x * scale - hint.offsetWidth / 2, frame.clientWidth - hint.offsetWidth)
    hint.style.top = within(above >= 4 ? above : below, frame.clientHeight - hint.offsetHeight)
    clearTimeout(this.hintTimer)
    this.hintTimer = setTimeout(() => this.hideHint(), readingTime(text) + 1500)
  }
}

function readingTime(text: string): number {
  return Math.min(8000, 2400 + text.length * 45)
}
