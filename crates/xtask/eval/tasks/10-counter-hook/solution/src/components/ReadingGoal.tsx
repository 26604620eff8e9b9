import { useCounter } from '../hooks/useCounter'

export function ReadingGoal() {
  const { count, increment, decrement } = useCounter(12, 1, 24)

  return (
    <section>
      <h2>Reading goal</h2>
      <p>Books this year: {count}</p>
      <button type="button" onClick={decrement}>
        Lower goal
      </button>
      <button type="button" onClick={increment}>
        Raise goal
      </button>
    </section>
  )
}
