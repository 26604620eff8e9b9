import type { Art } from '../pack/load'
import type { Step } from '../pack/types'
import { numeral, words } from '../pack/words'
import type { Session } from '../session'
import { element, glyph, picture } from './element'
import './screens.css'

// Each screen has exactly one button, which leaves it.

export function titleScreen({ pack, state }: Session, art: Art): HTMLElement {
  const text = (key: string) => words(pack, state.values, key)
  const ofKind = (kind: string) => pack.images.filter((image) => image.kind === kind)
  const faces = ofKind('character').length > 0 ? ofKind('character') : ofKind('sprite')
  const cast = element('div', 'cast', ...faces.slice(0, 3).map(({ id }) => picture(art, id, 320)))
  const body = [element('h2', '', text('title')), element('p', '', text('intro'))]
  return card(cast, body, text('start') || '▶')
}

export function endScreen({ pack, state }: Session, art: Art): HTMLElement {
  const text = (key: string) => words(pack, state.values, key)
  const { id, outcome } = state.goal!
  const marks = outcome === 'win' ? [glyph('win'), glyph('win'), glyph('win')] : [glyph('loss')]
  const tallies = pack.resources
    .filter((resource) => resource.kind !== 'flag' && state.values[resource.id] > 0)
    .map(({ id: resource }) =>
      element(
        'li',
        '',
        picture(art, `icon_${resource}`, 64),
        text(`resource.${resource}`),
        element('b', '', numeral(state.values[resource])),
      ),
    )
  const body = [element('p', 'verdict', text(`goal.${id}`)), element('ul', 'tallies', ...tallies)]
  return card(element('div', 'marks', ...marks), body, text('again') || '↻')
}

export function dialogue({ pack, state }: Session, art: Art, { character, text }: Step): HTMLElement {
  const speech = element('span', 'speech', element('span', '', words(pack, state.values, text)))
  const name = character && words(pack, state.values, `character.${character}`)
  if (name) speech.prepend(element('b', 'name', name))
  const line = element('span', 'line', ...(character ? [picture(art, character, 360)] : []), speech)
  const button = element('button', '', line)
  if (!button.textContent) speech.append('…')
  return element('div', 'dialogue', button)
}

function card(crest: HTMLElement, body: HTMLElement[], label: string): HTMLElement {
  const scroller = element('div', 'body', ...body)
  // Long texts scroll, and the keyboard must be able to scroll them.
  scroller.tabIndex = 0
  return element('div', 'screen', crest, element('div', 'card', scroller, element('button', 'go', label)))
}
