// Prints the classes of the app in this folder, and mutations of them, each with whether its own Tailwind compiles it.
// The arguments are the number of mutations, and then the app's files.

import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, resolve } from 'node:path'

const WORDS = ['primary', 'brand', 'muted', 'red-550', 'blue-500', 'slate-1000', 'md', 'xs', '2xs', '10xl', 'full', 'auto', 'none', 'center', 'screen', 'px', 'fit']
const NUMBERS = ['0', '0.5', '1.3', '2.25', '3', '7', '13', '15', '18', '33', '100', '128', '1/7', '2/3']
const VARIANTS = ['xs', 'sm', '3xl', 'tablet', 'hovered', 'focus-visible', 'group-open', 'not-first', 'data-open', 'aria-current', 'max-md', '@md', 'light', 'nth-2']

const [wanted, ...files] = process.argv.slice(2)
const require = createRequire(resolve('package.json'))
const read = (/** @type {string} */ file) => readFileSync(file, 'utf8')
const stylesheets = files.filter((file) => /\.s?css$/.test(file))

/** @returns {Promise<{ accepts(name: string): boolean, names: string[] }>} */
async function compiler() {
  if (require('tailwindcss/package.json').version.startsWith('3.')) {
    const loadConfig = existsSync('node_modules/tailwindcss/loadConfig.js') ? require('tailwindcss/loadConfig') : require
    const config = loadConfig(resolve(files.find((file) => file.startsWith('tailwind.config.')) ?? ''))
    const context = require('tailwindcss/lib/lib/setupContextUtils').createContext(require('tailwindcss/resolveConfig')(config))
    const { generateRules } = require('tailwindcss/lib/lib/generateRules')
    return { accepts: (name) => generateRules(new Set([name]), context).length > 0, names: context.getClassList() }
  }
  const manifest = require('./package.json')
  const host = ['@tailwindcss/vite', '@tailwindcss/postcss'].find((name) => name in { ...manifest.dependencies, ...manifest.devDependencies })
  const node = createRequire(realpathSync(`node_modules/${host}/package.json`))('@tailwindcss/node')
  const entry = stylesheets.find((file) => /@import ['"]tailwindcss/.test(read(file))) ?? ''
  const system = await node['__unstable__loadDesignSystem'](read(entry), { base: dirname(resolve(entry)) })
  const names = system.getClassList().map((/** @type {[string]} */ [name]) => name)
  return { accepts: (name) => system.candidatesToCss([name])[0] !== null, names }
}

const { accepts, names } = await compiler()
const utilityOf = (/** @type {string} */ name) => name.replace(/^.*:(?![^[]*\])/, '').replace(/^[!-]+/, '')
const firstWords = new Set(names.map((name) => utilityOf(name).split('-')[0]))
const ownCss = files.filter((file) => /\.(s?css|vue|svelte)$/.test(file)).map(read).join('\n')
const isTailwinds = (/** @type {string} */ name) =>
  /^[^"`{}$\\<]+$/.test(name) && utilityOf(name).includes('-') && firstWords.has(utilityOf(name).split('-')[0]) && !ownCss.includes(`.${utilityOf(name)}`)

// A string counts as a list of classes if the compiler takes most of its words.
/** @type {Set<string>} */
const used = new Set()
for (const file of files.filter((name) => /\.([jt]sx?|vue|svelte|astro)$/.test(name))) {
  for (const [, , text] of read(file).matchAll(/(["'`])((?:(?!\1)[^\n\\]){3,1000})\1/g)) {
    const words = text.split(' ').filter((word) => word !== '')
    if (2 * words.filter(accepts).length <= words.length) continue
    for (const word of words) if (accepts(word) || isTailwinds(word)) used.add(word)
  }
}

let state = 1
/** @template T @param {T[]} list */
function pick(list) {
  state = (state * 48271) % 2147483647
  return list[state % list.length]
}

/** @type {((name: string) => string)[]} */
const MUTATIONS = [
  (name) => name.replace(/-[\d.]+$/, `-${pick(NUMBERS)}`),
  (name) => name.replace(/-\d00$/, `-${pick(['25', '50', '150', '550', '950', '1000'])}`),
  (name) => name.replace(/-([a-z]{3,}-\d{2,3}|[a-z\d.]+)$/, `-${pick(WORDS)}`),
  (name) => name.replace(/-([a-z]{2})([a-z])([a-z])(?=[a-z]*(-\d+)?$)/, '-$1$3$2'),
  (name) => `${pick(VARIANTS)}:${name}`,
  (name) => `${name}/${pick(['5', '33', '50'])}`,
  (name) => name.replace(/(^|:)(?=[a-z][a-z-]*-[\d.]+$)/, '$1-'),
]
const originals = [...used].filter((name) => accepts(name) && isTailwinds(name) && !name.includes('['))
/** @type {Set<string>} */
const mutated = new Set()
for (let tries = 0; mutated.size < Number(wanted) && tries < 100 * Number(wanted); tries += 1) {
  const name = pick(MUTATIONS)(pick(originals))
  if (!used.has(name) && isTailwinds(name)) mutated.add(name)
}

const judged = (/** @type {Set<string>} */ set) => [...set].filter((name) => !/["\\]/.test(name)).map((name) => [name, accepts(name)])
console.log(JSON.stringify({ used: judged(used), mutated: judged(mutated) }))
