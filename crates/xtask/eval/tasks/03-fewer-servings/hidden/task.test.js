import { render, screen } from '@testing-library/vue'
import userEvent from '@testing-library/user-event'
import { test } from 'vitest'
import App from '../src/App.vue'

const click = (name) => userEvent.click(screen.getByRole('button', { name }))

test('steps down to one serving, and up again', async () => {
  render(App)
  await click('View Tomato soup')
  await click('Fewer')
  screen.getByText('Serves 2')
  await click('Fewer')
  await click('Fewer')
  screen.getByText('Serves 1')
  await click('More')
  screen.getByText('Serves 2')
})
