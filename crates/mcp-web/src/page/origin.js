// Which component rendered an element, and from which line. Frameworks tell that only in development.

import { lineage } from './dom.js'
import { vueOwnerOf } from './vue.js'

/**
 * @typedef {{ name?: string, displayName?: string, render?: ReactType, type?: ReactType }} ReactType
 * @typedef {{ type?: ReactType, name?: string, _debugOwner?: Fiber, _debugStack?: Error, _debugSource?: { fileName: string, lineNumber: number } }} Fiber
 */

/** @param {Element} element @returns {Fiber | undefined} */
function fiberOf(element) {
  const key = Object.keys(element).find((name) => name.startsWith('__reactFiber$'))
  return key ? Reflect.get(element, key) : undefined
}

/** @param {Fiber} fiber */
function reactSource(fiber) {
  if (fiber._debugSource) return `${fiber._debugSource.fileName}:${fiber._debugSource.lineNumber}:1`
  // The first frame is React's own function that makes the element.
  const frames = fiber._debugStack?.stack?.match(/https?:\/\/\S+?:\d+:\d+(?=\)|$)/gm) ?? []
  return frames[1]
}

/** The innermost first. @param {Element} element @returns {string[]} */
export function sourcesOf(element) {
  const sources = []
  for (let fiber = fiberOf(element); fiber; fiber = fiber._debugOwner) sources.push(reactSource(fiber))
  for (const outer of lineage(element)) {
    /** @type {{ file: string, line: number } | undefined} */
    const place = Reflect.get(outer, '__svelte_meta')?.loc
    if (place) sources.push(`${place.file}:${place.line}:1`)
  }
  for (let instance = vueOwnerOf(element); instance; instance = instance.parent) sources.push(instance.type.__file)
  const own = sources.filter((source) => source !== undefined).filter((source) => !source.includes('node_modules'))
  return [...new Set(own)]
}

/** A library's own components, such as `Styled(div)`, are passed over for the one that uses them. @param {Element} element */
export function componentOf(element) {
  let fiber = fiberOf(element)
  while (fiber?._debugOwner?._debugOwner && reactSource(fiber)?.includes('node_modules')) fiber = fiber._debugOwner
  const owner = fiber?._debugOwner
  if (owner) return owner.type?.displayName || owner.type?.name || owner.type?.render?.name || owner.name || ''
  /** @type {string} */
  const file = Reflect.get(element, '__svelte_meta')?.loc?.file ?? vueOwnerOf(element)?.type.__file ?? ''
  const name = /([^/]+)\.\w+$/.exec(file)?.[1] ?? ''
  return /^[A-Z]/.test(name) ? name : ''
}
