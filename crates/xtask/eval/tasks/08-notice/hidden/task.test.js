import { render, screen } from '@testing-library/vue'
import userEvent from '@testing-library/user-event'
import { expect, test, vi } from 'vitest'
import NoticeBar from '../src/components/NoticeBar.vue'

test('shows the current message', async () => {
  const { rerender } = render(NoticeBar, { props: { message: 'Recipe saved' } })
  expect(screen.getByRole('status').textContent).toContain('Recipe saved')
  await rerender({ message: 'Recipe deleted' })
  expect(screen.getByRole('status').textContent).toContain('Recipe deleted')
})

test('emits dismiss', async () => {
  const onDismiss = vi.fn()
  render(NoticeBar, { props: { message: 'Recipe saved', onDismiss } })
  expect(onDismiss).not.toHaveBeenCalled()
  await userEvent.click(screen.getByRole('button', { name: 'Dismiss' }))
  expect(onDismiss).toHaveBeenCalledOnce()
})
