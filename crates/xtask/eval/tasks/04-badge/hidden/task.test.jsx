import { render, screen } from '@testing-library/react'
import { expect, test } from 'vitest'
import { App } from '../src/App'
import { Badge } from '../src/components/Badge'

test.each(['New', 'On loan'])('shows the label %s', (label) => {
  const { container } = render(<Badge label={label} />)
  expect(container.querySelector('span.badge').textContent).toBe(label)
})

test('leaves the page as it was', () => {
  const { container } = render(<App />)
  screen.getByText('1 of 3 read')
  expect(container.querySelector('.badge')).toBeNull()
})
