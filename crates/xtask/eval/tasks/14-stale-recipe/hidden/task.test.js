import { render, screen, within } from '@testing-library/vue'
import userEvent from '@testing-library/user-event'
import { expect, test } from 'vitest'
import App from '../src/App.vue'

const click = (name) => userEvent.click(screen.getByRole('button', { name }))
const order = (name) => userEvent.selectOptions(screen.getByLabelText('Order'), name)
const names = () => screen.getAllByRole('article').map((card) => card.getAttribute('aria-label'))
const ingredients = () =>
  within(screen.getByRole('list', { name: 'Ingredients' }))
    .getAllByRole('listitem')
    .map((item) => item.textContent.trim())

test('restores the suggested order', async () => {
  render(App)
  await order('Quickest first')
  expect(names()).toEqual(['Pancakes', 'Tomato soup', 'Beef stew'])
  await order('Suggested')
  expect(names()).toEqual(['Beef stew', 'Pancakes', 'Tomato soup'])
})

test('still sorts search results', async () => {
  render(App)
  await userEvent.type(screen.getByLabelText('Search recipes'), 'e')
  await order('Quickest first')
  expect(names()).toEqual(['Pancakes', 'Beef stew'])
})

test('opens each recipe with its own servings and ingredients', async () => {
  render(App)
  await click('View Beef stew')
  await click('More')
  await click('View Pancakes')
  screen.getByText('Serves 2')
  expect(ingredients()).toEqual(['150 g flour', '300 ml milk'])
  await click('More')
  expect(ingredients()).toEqual(['225 g flour', '450 ml milk'])
})
