import { cleanup, render, screen, within } from '@testing-library/vue'
import userEvent from '@testing-library/user-event'
import { beforeEach, expect, test, vi } from 'vitest'

const click = (name) => userEvent.click(screen.getByRole('button', { name }))
const items = () =>
  within(screen.getByRole('list', { name: 'Shopping list' }))
    .getAllByRole('listitem')
    .map((item) => item.textContent.trim())

/** Loads the page as a reload would, without state left in modules. */
async function load() {
  cleanup()
  vi.resetModules()
  render((await import('../src/App.vue')).default)
}

async function add(name, ...steps) {
  for (const step of [`View ${name}`, ...steps, 'Add to shopping list']) await click(step)
}

beforeEach(async () => {
  localStorage.clear()
  await load()
})

test('adds up equal names and units, in order', async () => {
  screen.getByText('Nothing to buy.')
  await add('Tomato soup', 'More')
  await add('Beef stew')
  await add('Pancakes')
  expect(items()).toEqual(['600 g beef', '150 g flour', '2 tbsp flour', '433.3 ml milk', '1266.7 g tomatoes'])
  expect(screen.queryByText('Nothing to buy.')).toBeNull()
})

test('changes the servings only when the recipe is added again', async () => {
  await add('Pancakes')
  await click('More')
  expect(items()).toEqual(['150 g flour', '300 ml milk'])
  await click('Add to shopping list')
  expect(items()).toEqual(['225 g flour', '450 ml milk'])
})

test('takes a recipe off, and leaves the recipes as they were', async () => {
  await add('Tomato soup')
  await add('Pancakes')
  await click('Remove Tomato soup from shopping list')
  expect(items()).toEqual(['150 g flour', '300 ml milk'])
  await click('Remove Pancakes from shopping list')
  screen.getByText('Nothing to buy.')
  await click('View Tomato soup')
  screen.getByText('100 ml milk')
})

test('survives a search and a reload', async () => {
  await add('Pancakes', 'Fewer')
  await userEvent.type(screen.getByLabelText('Search recipes'), 'beef')
  expect(items()).toEqual(['75 g flour', '150 ml milk'])
  await load()
  expect(localStorage.getItem('shopping')).not.toBeNull()
  expect(items()).toEqual(['75 g flour', '150 ml milk'])
  await click('Remove Pancakes from shopping list')
  await load()
  screen.getByText('Nothing to buy.')
})

test('starts empty from invalid JSON', async () => {
  localStorage.setItem('shopping', '{oops')
  await load()
  screen.getByText('Nothing to buy.')
})
