import { showProblem } from './runtime/page/problem'
import { start } from './runtime/start'

start(document.querySelector('main')!).catch(showProblem)
