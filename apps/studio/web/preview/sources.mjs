// Gives each element a `data-source` with its file and line. Svelte's own dev mode keeps those already.
import { relative } from 'node:path'
import { parseSync, Visitor } from 'vite'

/**
 * @typedef {{ type: number, tagType?: number, tag?: string, loc: { start: { offset: number } }, children?: VueNode[] }} VueNode
 */

const VUE_ELEMENT = 1
const VUE_PLAIN_TAG = 0

/**
 * @param {string} root
 * @returns {import('vite').Plugin}
 */
export function markSources(root) {
  return {
    name: 'studio:sources',
    enforce: 'pre',
    transform: {
      order: 'pre',
      filter: { id: { include: /\.(?:[jt]sx|vue)$/, exclude: /\/node_modules\// } },
      async handler(code, id) {
        const ends = id.endsWith('.vue') ? await vueTagEnds(code) : jsxTagEnds(id, code)
        // No line moves, so the source map still holds.
        return { code: marked(code, ends, encodeURI(relative(root, id))), map: null }
      },
    },
  }
}

/**
 * @param {string} code
 * @param {number[]} ends Where each tag's name ends.
 * @param {string} file
 */
function marked(code, ends, file) {
  let [result, done, line] = ['', 0, 1]
  for (const end of ends.toSorted((a, b) => a - b)) {
    const piece = code.slice(done, end)
    line += piece.split('\n').length - 1
    result += `${piece} data-source="${file}:${line}"`
    done = end
  }
  return result + code.slice(done)
}

/**
 * @param {string} id
 * @param {string} code
 */
function jsxTagEnds(id, code) {
  /** @type {number[]} */
  const ends = []
  new Visitor({
    JSXOpeningElement({ name }) {
      if (name.type === 'JSXIdentifier' && /^[a-z]/.test(name.name)) ends.push(name.end)
    },
  }).visit(parseSync(id, code).program)
  return ends
}

/** @param {string} code */
async function vueTagEnds(code) {
  // Only a Vue project has it.
  const compiler = 'vue/compiler-sfc'
  const { parse } = await import(compiler)
  /** @type {(node: VueNode) => number[]} */
  const endsIn = ({ type, tagType, tag = '', loc, children = [] }) => [
    ...(type === VUE_ELEMENT && tagType === VUE_PLAIN_TAG && tag !== 'template'
      ? [loc.start.offset + 1 + tag.length]
      : []),
    ...children.flatMap(endsIn),
  ]
  const template = parse(code).descriptor.template?.ast
  return template ? endsIn(template) : []
}
