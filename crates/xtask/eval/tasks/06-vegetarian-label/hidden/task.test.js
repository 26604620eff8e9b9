import { render, screen, within } from '@testing-library/vue'
import userEvent from '@testing-library/user-event'
import { expect, test } from 'vitest'
import App from '../src/App.vue'

const card = (name) => within(screen.getByRole('article', { name }))

test('labels the vegetarian recipes only', () => {
  render(App)
  card('Pancakes').getByText('Vegetarian')
  card('Tomato soup').getByText('Vegetarian')
  // v-show leaves a hidden element behind, which is as good as none.
  expect(card('Beef stew').queryByText('Vegetarian')?.style.display ?? 'none').toBe('none')
})

test('keeps the rest of the card', async () => {
  render(App)
  card('Pancakes').getByText('20 min')
  await userEvent.click(screen.getByRole('button', { name: 'View Pancakes' }))
  screen.getByText('Cooking Pancakes')
})
