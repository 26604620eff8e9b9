import { render, screen, waitFor, within } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { beforeEach, expect, test } from 'vitest'
import { StrictMode } from 'react'
import { App } from '../src/App'

const button = (name) => screen.getByRole('button', { name })
const checkbox = (name) => screen.getByRole('checkbox', { name })
const expectFocus = (find) => waitFor(() => expect(document.activeElement).toBe(find()))

function expectShelf(...titles) {
  const boxes = screen.queryAllByRole('checkbox')
  expect(titles.map((title) => boxes.indexOf(checkbox(title)))).toEqual(boxes.map((_, index) => index))
}

async function remove(title) {
  await userEvent.click(button(`Remove ${title}`))
  await userEvent.click(button('Confirm'))
  expect(screen.queryByRole('alertdialog')).toBeNull()
}

beforeEach(() => {
  render(<App />, { wrapper: StrictMode })
})

test('keeps focus inside the modal', async () => {
  await userEvent.click(button('Remove Emma'))
  const modal = screen.getByRole('alertdialog', { name: 'Remove Emma?' })
  expect(modal.getAttribute('aria-modal')).toBe('true')
  await expectFocus(() => button('Cancel'))
  for (const shift of [false, true]) {
    for (const name of ['Confirm', 'Cancel']) {
      await userEvent.tab({ shift })
      await expectFocus(() => within(modal).getByRole('button', { name }))
    }
  }
})

test.each([
  ['Cancel', () => userEvent.click(button('Cancel'))],
  ['Escape', () => userEvent.keyboard('{Escape}')],
])('%s keeps the book and returns focus', async (_, dismiss) => {
  await userEvent.click(button('Remove Emma'))
  await expectFocus(() => button('Cancel'))
  await dismiss()
  expect(screen.queryByRole('alertdialog')).toBeNull()
  await expectFocus(() => button('Remove Emma'))
  expectShelf('Dune', 'Emma', 'Kindred')
  expect(screen.queryByRole('button', { name: 'Undo' })).toBeNull()
})

test('moves focus to the next book, the previous one, then the form', async () => {
  await remove('Emma')
  await expectFocus(() => button('Remove Kindred'))
  await remove('Kindred')
  await expectFocus(() => button('Remove Dune'))
  await remove('Dune')
  await expectFocus(() => screen.getByLabelText('Title'))
  screen.getByText('Your shelf is empty.')
  await userEvent.click(button('Undo'))
  expectShelf('Dune')
  await expectFocus(() => checkbox('Dune'))
})

test('undoes the removal, and only that', async () => {
  await remove('Dune')
  await expectFocus(() => button('Remove Emma'))
  await userEvent.click(checkbox('Emma'))
  await userEvent.click(button('Undo'))
  expectShelf('Dune', 'Emma', 'Kindred')
  screen.getByText('2 of 3 read')
  await expectFocus(() => checkbox('Dune'))
  expect(screen.queryByRole('button', { name: 'Undo' })).toBeNull()
})

test('keeps a restored book apart from one added meanwhile', async () => {
  await remove('Kindred')
  await expectFocus(() => button('Remove Emma'))
  await userEvent.type(screen.getByLabelText('Title'), 'Beloved{Enter}')
  expect(document.activeElement).toBe(screen.getByLabelText('Title'))
  await userEvent.click(button('Undo'))
  expectShelf('Dune', 'Emma', 'Kindred', 'Beloved')
  await expectFocus(() => checkbox('Kindred'))
  await userEvent.click(checkbox('Beloved'))
  expect(screen.getAllByRole('checkbox').map((box) => box.checked)).toEqual([true, false, false, true])
})
