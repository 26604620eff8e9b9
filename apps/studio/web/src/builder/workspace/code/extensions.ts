import { css } from '@codemirror/lang-css'
import { html } from '@codemirror/lang-html'
import { javascript } from '@codemirror/lang-javascript'
import { json } from '@codemirror/lang-json'
import { vue } from '@codemirror/lang-vue'
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language'
import type { Diagnostic } from '@codemirror/lint'
import type { EditorState, Extension } from '@codemirror/state'
import { EditorView } from '@codemirror/view'
import { tags } from '@lezer/highlight'
import type { Finding } from '@/api/types'

export function languageOf(path: string): Extension {
  const ending = path.split('.').at(-1) ?? ''
  if (/^[cm]?[jt]sx?$/.test(ending))
    return javascript({ jsx: ending.endsWith('x'), typescript: ending.includes('t') })
  const languages: Record<string, () => Extension> = { css, json, vue, html, svelte: html, svg: html }
  return Object.hasOwn(languages, ending) ? (languages[ending]?.() ?? []) : []
}

const tinted = (share: number) => `color-mix(in srgb, var(--primary) ${share}%, transparent)`

/** In the page's own colours, so it follows the theme. */
export const look: Extension = [
  EditorView.theme({
    '&': { height: '100%', fontSize: '0.8125rem' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { fontFamily: 'var(--font-mono)', lineHeight: '1.6' },
    '.cm-gutters': { background: 'var(--background)', color: 'var(--muted-foreground)', border: 'none' },
    '.cm-activeLine, .cm-activeLineGutter': { background: tinted(7) },
    '.cm-cursor': { borderColor: 'var(--foreground)' },
    '.cm-selectionBackground': { background: `${tinted(22)} !important` },
    '.cm-tooltip, .cm-panels': {
      background: 'var(--popover)',
      color: 'inherit',
      borderColor: 'var(--border)',
    },
    '.cm-button, .cm-textfield, .cm-foldPlaceholder': {
      background: 'var(--muted)',
      borderColor: 'var(--input)',
    },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.comment, tags.meta], color: 'var(--muted-foreground)' },
      { tag: [tags.keyword, tags.tagName], color: 'var(--code-keyword)' },
      { tag: [tags.string, tags.regexp], color: 'var(--success)' },
      { tag: [tags.number, tags.bool, tags.null, tags.atom], color: 'var(--warning)' },
      { tag: [tags.function(tags.variableName), tags.className], color: 'var(--code-name)' },
      { tag: [tags.typeName, tags.attributeName], color: 'var(--code-type)' },
    ]),
  ),
]

/** It marks the word at the finding's place. */
export function diagnosticOf(
  state: EditorState,
  { line, column, isError, message, help }: Finding,
): Diagnostic {
  const { from: start, to: end } = state.doc.line(Math.min(Math.max(line, 1), state.doc.lines))
  const from = Math.min(start + Math.max(column - 1, 0), end)
  const to = state.wordAt(from)?.to ?? end
  return {
    from,
    to,
    severity: isError ? 'error' : 'warning',
    message: help ? `${message}: ${help}` : message,
  }
}
