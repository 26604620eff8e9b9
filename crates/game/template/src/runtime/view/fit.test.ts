import { expect, test } from 'vitest'
import { coloursOf, contrast } from './colours'
import { fit } from './fit'

const measure = (text: string) => [...text].length

test.each([
  ['one two three', 80, 100, ['one two', 'three'], 10],
  ['你好，世界。再见', 30, 100, ['你好，', '世界。', '再见'], 10],
  ['unbreakable', 99, 100, ['unbreakable'], 9],
  ['far too many words for it', 64, 10, ['far t…'], 8],
])('%s is wrapped, then shrunk, then cut', (text, width, height, lines, size) => {
  expect(fit(text, width, height, 10, measure)).toMatchObject({ lines, size })
})

test('a theme with too little contrast is made readable', () => {
  const colours = coloursOf({ panel: '#ffffff', text: '#dddddd', accent: '#ffcc00', onAccent: '#ffffff' })
  expect(contrast(colours.text, colours.panel)).toBeGreaterThanOrEqual(4.5)
  expect(contrast(colours.onAccent, colours.accent)).toBeGreaterThanOrEqual(4.5)
})
