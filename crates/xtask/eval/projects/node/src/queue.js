/**
 * Makes a function that runs tasks one at a time, in the order they were given.
 * @returns {<T>(task: () => Promise<T>) => Promise<T>}
 */
export function createQueue() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve()

  return (task) => {
    const result = last.then(task)
    last = result.catch(() => {})
    return result
  }
}
