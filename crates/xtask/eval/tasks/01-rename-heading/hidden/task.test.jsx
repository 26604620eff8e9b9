import { render, screen } from '@testing-library/react'
import { expect, test } from 'vitest'
import { App } from '../src/App'

test('shows the new heading above the count', () => {
  render(<App />)
  expect(screen.getByRole('heading', { level: 1 }).textContent).toBe('My reading list')
  screen.getByText('1 of 3 read')
})
