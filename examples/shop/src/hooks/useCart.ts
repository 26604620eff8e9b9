import { useState } from 'react'

export function useCart() {
  const [count, setCount] = useState(0)
  const add = () => setCount((current) => current + 1)

  return { count, add }
}
