// The error overlays of dev servers.

import { clip } from './dom.js'

/** @param {Iterable<Element> | undefined} parts */
function textOf(parts) {
  const texts = [...(parts ?? [])].map((part) => (part instanceof HTMLElement ? part.innerText || part.textContent : ''))
  return clip(texts.join('\n').replace(/\n\s*\n/g, '\n').trim().toWellFormed(), 4000)
}

/** @returns {string | null} */
export function overlay() {
  const vite = document.querySelector('vite-error-overlay')?.shadowRoot?.querySelectorAll('.message-body, .file, .frame')
  // Next keeps its portal on every page, and puts a dialog in it for an error.
  const portals = [...document.querySelectorAll('nextjs-portal')]
  const next = portals.flatMap((portal) => [...(portal.shadowRoot?.querySelectorAll('[data-nextjs-dialog]') ?? [])])
  return textOf(vite) || textOf(next) || null
}
