/** Runs the statement of this name in db/queries.json, and gives its rows. */
export async function query<Row>(name: string, ...params: unknown[]): Promise<Row[]> {
  const response = await fetch(`/api/db/${name}`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify(params),
  })
  const answer = await response.json()
  if (!response.ok) throw new Error(answer.error)
  return answer
}
