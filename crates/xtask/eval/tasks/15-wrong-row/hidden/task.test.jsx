import { render, screen } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { beforeEach, expect, test } from 'vitest'
import { App } from '../src/App'

const click = (name, role = 'button') => userEvent.click(screen.getByRole(role, { name }))
const add = (title) => userEvent.type(screen.getByLabelText('Title'), `${title}{Enter}`)

beforeEach(() => {
  render(<App />)
})

test('open details leave with their book', async () => {
  await click('Details of Dune')
  await click('Remove Dune')
  expect(screen.queryByText(/^By /)).toBeNull()
})

test('open details stay with their book', async () => {
  await click('Details of Emma')
  await click('Remove Dune')
  expect(screen.getAllByText(/^By /).map((line) => line.textContent)).toEqual(['By Jane Austen'])
})

test('books added after a removal are independent', async () => {
  await click('Remove Dune')
  await add('Beloved')
  await click('Beloved', 'checkbox')
  expect(screen.getAllByRole('checkbox').map((box) => box.checked)).toEqual([false, false, true])
  await click('Remove Emma')
  await add('Ulysses')
  await click('Remove Ulysses')
  screen.getByText('1 of 2 read')
})
