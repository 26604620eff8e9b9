import { act, fireEvent, render, renderHook, screen } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { ReadingGoal } from '../src/components/ReadingGoal'
import { useCounter } from '../src/hooks/useCounter'

vi.mock('../src/hooks/useCounter', { spy: true })

test('the hook counts between its limits', () => {
  const { result } = renderHook(() => useCounter(4, 3, 5))
  expect(result.current.count).toBe(4)
  for (const [step, count] of [['increment', 5], ['increment', 5], ['decrement', 4], ['decrement', 3], ['decrement', 3]]) {
    act(() => void result.current[step]())
    expect(result.current.count).toBe(count)
  }
})

test('the goal uses the hook, and still runs from 1 to 24', () => {
  useCounter.mockClear()
  render(<ReadingGoal />)
  expect(useCounter).toHaveBeenCalled()
  screen.getByText('Books this year: 12')
  for (let i = 0; i < 15; i++) fireEvent.click(screen.getByText('Raise goal'))
  screen.getByText('Books this year: 24')
  for (let i = 0; i < 30; i++) fireEvent.click(screen.getByText('Lower goal'))
  screen.getByText('Books this year: 1')
})
