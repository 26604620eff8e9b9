import { useState } from 'react'

export function useCounter(initial: number, min: number, max: number) {
  const [count, setCount] = useState(initial)

  return {
    count,
    increment: () => setCount((current) => Math.min(max, current + 1)),
    decrement: () => setCount((current) => Math.max(min, current - 1)),
  }
}
