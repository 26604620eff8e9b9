import { render, screen } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { beforeEach, expect, test } from 'vitest'
import { App } from '../src/App'

const click = (name, role = 'button') => userEvent.click(screen.getByRole(role, { name }))
const titles = () => ['Dune', 'Emma', 'Kindred'].filter((name) => screen.queryByRole('checkbox', { name }))
const pressed = () => ['All', 'Unread', 'Read'].map((name) => screen.getByRole('button', { name }).getAttribute('aria-pressed'))

beforeEach(() => {
  render(<App />)
})

test('filters the list, but not the header', async () => {
  expect(pressed()).toEqual(['true', 'false', 'false'])
  await click('Unread')
  expect(pressed()).toEqual(['false', 'true', 'false'])
  expect(titles()).toEqual(['Emma', 'Kindred'])
  screen.getByText('1 of 3 read')
  await click('Read')
  expect(titles()).toEqual(['Dune'])
  await click('All')
  expect(titles()).toEqual(['Dune', 'Emma', 'Kindred'])
})

test('follows a book that is marked as read', async () => {
  await click('Unread')
  await click('Emma', 'checkbox')
  expect(titles()).toEqual(['Kindred'])
  await click('Read')
  expect(titles()).toEqual(['Dune', 'Emma'])
})

test('tells an empty filter from an empty shelf', async () => {
  await click('Read')
  await click('Remove Dune')
  screen.getByText('No books match this filter.')
  expect(screen.queryByText('Your shelf is empty.')).toBeNull()
  await click('Unread')
  await click('Remove Emma')
  await click('Remove Kindred')
  screen.getByText('Your shelf is empty.')
  expect(screen.queryByText('No books match this filter.')).toBeNull()
})
