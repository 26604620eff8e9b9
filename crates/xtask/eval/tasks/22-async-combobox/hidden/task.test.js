import { render, screen } from '@testing-library/vue'
import userEvent from '@testing-library/user-event'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import AsyncCombobox from '../src/components/AsyncCombobox.vue'

let user, requests, view, onSelect
const input = () => screen.getByRole('combobox', { name: 'Ingredient' })
const options = () => screen.queryAllByRole('option').map((option) => option.textContent.trim())
const wait = (ms) => vi.advanceTimersByTimeAsync(ms)

async function ask(text) {
  await user.type(input(), text)
  await wait(200)
  return requests.at(-1)
}

async function settle(how, value) {
  how(value)
  await wait(0)
}

async function open() {
  await settle((await ask('m')).resolve, ['milk', 'mint', 'miso'])
}

function expectClosed() {
  expect(screen.queryByRole('listbox')).toBeNull()
  expect(input().getAttribute('aria-expanded')).toBe('false')
  expect(input().getAttribute('aria-activedescendant')).toBeFalsy()
}

beforeEach(() => {
  vi.useFakeTimers()
  user = userEvent.setup({ delay: null })
  requests = []
  onSelect = vi.fn()
  const search = (query) => new Promise((resolve, reject) => requests.push({ query, resolve, reject }))
  view = render(AsyncCombobox, { props: { label: 'Ingredient', search, onSelect } })
})

afterEach(() => {
  vi.useRealTimers()
})

test('searches once typing pauses, and never for blank text', async () => {
  await ask(' ')
  await user.keyboard('m')
  await wait(150)
  await user.keyboard('i ')
  await wait(199)
  expect(requests).toEqual([])
  await wait(1)
  expect(requests.map(({ query }) => query)).toEqual(['mi'])
})

test('selects by keyboard', async () => {
  expectClosed()
  await open()
  expect(input().getAttribute('aria-expanded')).toBe('true')
  expect(screen.queryByRole('option', { selected: true })).toBeNull()
  for (const [key, name] of [['ArrowUp', 'miso'], ['ArrowDown', 'milk'], ['ArrowUp', 'miso'], ['ArrowUp', 'mint']]) {
    await user.keyboard(`{${key}}`)
    await wait(0)
    const active = screen.getByRole('option', { selected: true })
    expect(active.textContent.trim()).toBe(name)
    expect(document.getElementById(input().getAttribute('aria-activedescendant'))).toBe(active)
    expect(document.activeElement).toBe(input())
  }
  // A browser submits the surrounding form unless this default is prevented.
  const enter = new KeyboardEvent('keydown', { key: 'Enter', bubbles: true, cancelable: true })
  input().dispatchEvent(enter)
  await wait(500)
  expect(enter.defaultPrevented).toBe(true)
  expect(onSelect.mock.calls).toEqual([['mint']])
  expect(input().value).toBe('mint')
  expect(requests).toHaveLength(1)
  expectClosed()
})

test('selects by a click that takes a moment', async () => {
  await open()
  const target = screen.getByRole('option', { name: 'miso' })
  await user.pointer({ keys: '[MouseLeft>]', target })
  await wait(50)
  await user.pointer({ keys: '[/MouseLeft]' })
  await wait(500)
  expect(onSelect.mock.calls).toEqual([['miso']])
  expect(input().value).toBe('miso')
  expect(requests).toHaveLength(1)
  expectClosed()
})

test('ignores the outcome for earlier text', async () => {
  const [first, second, third] = [await ask('m'), await ask('i'), await ask('l')]
  await user.keyboard('k')
  await settle(third.resolve, ['millet'])
  expectClosed()
  await wait(200)
  await settle(requests.at(-1).resolve, ['milk'])
  await settle(first.resolve, ['mango'])
  await settle(second.reject, new Error('offline'))
  expect(options()).toEqual(['milk'])
  expect(screen.queryByText('Search failed')).toBeNull()
})

test('reports an empty answer and a failure until the next keystroke', async () => {
  await settle((await ask('x')).resolve, [])
  screen.getByText('No matches')
  expectClosed()
  const request = await ask('y')
  expect(screen.queryByText('No matches')).toBeNull()
  await settle(request.reject, new Error('offline'))
  screen.getByText('Search failed')
  await ask('z')
  expect(screen.queryByText('Search failed')).toBeNull()
})

test.each(['{Escape}', '{Tab}'])('%s closes the list and cancels searches', async (key) => {
  await open()
  await user.keyboard(`{ArrowDown}${key}`)
  await wait(500)
  expectClosed()
  expect(input().value).toBe('m')
  const running = await ask('i')
  await user.keyboard(key)
  await settle(running.resolve, ['milk'])
  expectClosed()
  await user.type(input(), `l${key}`)
  await wait(500)
  expect(requests).toHaveLength(2)
  expect(onSelect).not.toHaveBeenCalled()
})

test('starts no search after unmounting', async () => {
  await user.type(input(), 'm')
  view.unmount()
  await wait(500)
  expect(requests).toEqual([])
})
