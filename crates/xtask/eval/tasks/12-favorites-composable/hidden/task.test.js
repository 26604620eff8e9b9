import { render, screen, waitFor } from '@testing-library/vue'
import userEvent from '@testing-library/user-event'
import { beforeEach, expect, test, vi } from 'vitest'

const click = (name) => userEvent.click(screen.getByRole('button', { name }))
const saved = () => JSON.parse(localStorage.getItem('favorites'))

// The shared state may live in a module, so each test imports the code afresh.
beforeEach(() => {
  vi.resetModules()
  localStorage.setItem('favorites', '[3]')
})

test('callers share one state', async () => {
  const { useFavorites } = await import('../src/composables/useFavorites')
  const [one, two] = [useFavorites(), useFavorites()]
  expect(two.count.value).toBe(1)
  one.toggle(1)
  expect([two.count.value, two.isFavorite(1), two.isFavorite(2)]).toEqual([2, true, false])
  two.toggle(3)
  expect(one.isFavorite(3)).toBe(false)
  await waitFor(() => expect(saved()).toEqual([1]))
})

test('a card needs only its recipe', async () => {
  const { default: RecipeCard } = await import('../src/components/RecipeCard.vue')
  const { recipes } = await import('../src/recipes')
  const { useFavorites } = await import('../src/composables/useFavorites')
  expect(Object.keys(RecipeCard.props)).toEqual(['recipe'])
  render(RecipeCard, { props: { recipe: recipes[1] } })
  await click('Favorite Pancakes')
  screen.getByRole('button', { name: 'Favorite Pancakes', pressed: true })
  expect(useFavorites().isFavorite(2)).toBe(true)
})

test('the page behaves as before', async () => {
  render((await import('../src/App.vue')).default)
  screen.getByRole('button', { name: 'Favorite Tomato soup', pressed: true })
  await click('Favorite Pancakes')
  screen.getByText('Favorites: 2')
  expect(saved()).toEqual([3, 2])
  await click('View Pancakes')
  screen.getByText('Cooking Pancakes')
})
