import { useState } from 'react'

export function ReadingGoal() {
  const [goal, setGoal] = useState(12)

  return (
    <section>
      <h2>Reading goal</h2>
      <p>Books this year: {goal}</p>
      <button type="button" onClick={() => setGoal((current) => Math.max(1, current - 1))}>
        Lower goal
      </button>
      <button type="button" onClick={() => setGoal((current) => Math.min(24, current + 1))}>
        Raise goal
      </button>
    </section>
  )
}
