import { element } from './element'
import './page.css'

/** Says why the game can't be played, in place of the game. */
export function showProblem(error: unknown) {
  console.error(error)
  const lines = (error instanceof Error ? error.message : String(error)).split('\n')
  const list = element('ul', '', ...lines.map((line) => element('li', '', line)))
  const problem = element('div', 'problem', element('h1', '', "This game can't start"), list)
  problem.role = 'alert'
  document.querySelector('main')!.replaceChildren(problem)
}
