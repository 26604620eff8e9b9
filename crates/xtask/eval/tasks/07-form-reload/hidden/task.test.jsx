import { render, screen } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { beforeEach, expect, test } from 'vitest'
import { App } from '../src/App'

let reloads
beforeEach(() => {
  reloads = 0
  document.body.onsubmit = (event) => {
    if (!event.defaultPrevented) reloads += 1
    event.preventDefault()
  }
  render(<App />)
})

test('adds the book without a reload, and clears the form', async () => {
  await userEvent.type(screen.getByLabelText('Title'), 'Beloved')
  await userEvent.click(screen.getByRole('button', { name: 'Add book' }))
  expect(reloads).toBe(0)
  screen.getByRole('checkbox', { name: 'Beloved' })
  expect(screen.getByLabelText('Title').value).toBe('')
})

test('still adds on Enter', async () => {
  await userEvent.type(screen.getByLabelText('Title'), 'Beloved{Enter}')
  expect(reloads).toBe(0)
  screen.getByText('1 of 4 read')
})

test('neither adds nor reloads when the title is empty', async () => {
  await userEvent.click(screen.getByRole('button', { name: 'Add book' }))
  expect(reloads).toBe(0)
  screen.getByText('1 of 3 read')
})
