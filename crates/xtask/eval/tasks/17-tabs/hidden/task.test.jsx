import { render, screen, within } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { expect, test } from 'vitest'
import { Tabs } from '../src/components/Tabs'

const tabs = [
  { id: 'a', title: 'A', content: 'Panel A', disabled: true },
  { id: 'b', title: 'B', content: <input aria-label="Note" /> },
  { id: 'c', title: 'C', content: 'Panel C', disabled: true },
  { id: 'd', title: 'D', content: 'Panel D' },
  { id: 'e', title: 'E', content: 'Panel E' },
  { id: 'f', title: 'F', content: 'Panel F', disabled: true },
]
const tab = (name) => screen.getByRole('tab', { name })

function expectSelected(name) {
  expect(screen.getByRole('tab', { selected: true })).toBe(tab(name))
  expect(screen.getByRole('tabpanel')).toBe(screen.getByRole('tabpanel', { name }))
}

test('selects enabled tabs by click, and keeps the state of hidden panels', async () => {
  render(<Tabs label="Sections" tabs={tabs} />)
  screen.getByRole('tablist', { name: 'Sections' })
  expectSelected('B')
  await userEvent.type(screen.getByLabelText('Note'), 'kept')
  await userEvent.click(tab('D'))
  await userEvent.click(tab('C'))
  expectSelected('D')
  expect(screen.getByRole('tabpanel').textContent).toBe('Panel D')
  await userEvent.click(tab('B'))
  expect(screen.getByLabelText('Note').value).toBe('kept')
})

test('moves by keyboard, past disabled tabs', async () => {
  render(<Tabs label="Sections" tabs={tabs} />)
  await userEvent.tab()
  const steps = [['ArrowRight', 'D'], ['End', 'E'], ['ArrowRight', 'B'], ['ArrowLeft', 'E'], ['ArrowLeft', 'D'], ['Home', 'B']]
  for (const [key, name] of steps) {
    await userEvent.keyboard(`{${key}}`)
    expectSelected(name)
    expect(document.activeElement).toBe(tab(name))
  }
  await userEvent.tab()
  expect(screen.getAllByRole('tab')).not.toContain(document.activeElement)
})

test('leaves keys pressed inside a panel alone', async () => {
  render(<Tabs label="Sections" tabs={tabs} />)
  await userEvent.type(screen.getByLabelText('Note'), 'x{ArrowLeft}{End}')
  expectSelected('B')
})

test.each([
  ['removed', tabs.filter(({ id }) => id !== 'd')],
  ['disabled', tabs.map((item) => (item.id === 'd' ? { ...item, disabled: true } : item))],
])('falls back when the selected tab is %s', async (_, changed) => {
  const { rerender } = render(<Tabs label="Sections" tabs={tabs} />)
  await userEvent.click(tab('D'))
  rerender(<Tabs label="Sections" tabs={changed} />)
  expectSelected('B')
})

test('keeps two instances apart', async () => {
  render(<Tabs label="One" tabs={tabs} />)
  const { container } = render(<Tabs label="Two" tabs={tabs} />)
  const second = within(container)
  await userEvent.click(second.getByRole('tab', { name: 'D' }))
  await userEvent.keyboard('{ArrowRight}')
  expect(document.activeElement).toBe(second.getByRole('tab', { name: 'E' }))
  expect(document.getElementById(document.activeElement.getAttribute('aria-controls'))).toBe(second.getByRole('tabpanel'))
  expect(screen.getAllByRole('tab', { selected: true }).map((item) => item.textContent)).toEqual(['B', 'E'])
})
