import { linter, lintGutter } from '@codemirror/lint'
import { EditorState, Transaction } from '@codemirror/state'
import { EditorView, keymap } from '@codemirror/view'
import { basicSetup } from 'codemirror'
import { useEffect, useEffectEvent, useRef } from 'react'
import type { Finding } from '@/api/types'
import type { Place } from '../context'
import { diagnosticOf, languageOf, look } from './extensions'

type Props = {
  path: string
  text: string
  place?: Place
  onChange: (text: string) => void
  onSave: () => void
  check: (text: string) => Promise<Finding[]>
}

export function Editor({ path, text, place, onChange, onSave, check }: Props) {
  const box = useRef<HTMLDivElement>(null)
  const view = useRef<EditorView>(null)
  const [changed, save, findIn] = [useEffectEvent(onChange), useEffectEvent(onSave), useEffectEvent(check)]
  const firstText = useEffectEvent(() => text)

  useEffect(() => {
    const doc = firstText()
    const editor = new EditorView({
      parent: box.current ?? undefined,
      doc,
      extensions: [
        keymap.of([{ key: 'Mod-s', preventDefault: true, run: () => (save(), true) }]),
        basicSetup,
        look,
        languageOf(path),
        lintGutter(),
        linter(async ({ state }) =>
          (await findIn(state.sliceDoc())).map((found) => diagnosticOf(state, found)),
        ),
        doc.includes('\r\n') ? EditorState.lineSeparator.of('\r\n') : [],
        EditorView.contentAttributes.of({ 'aria-label': path, tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          // Text that came from a new version or from another window is no edit of the user's.
          const isTyped = transactions.some((change) => !change.annotation(Transaction.remote))
          if (docChanged && isTyped) changed(state.sliceDoc())
        }),
      ],
    })
    view.current = editor
    return () => editor.destroy()
  }, [path])

  useEffect(() => {
    const state = view.current?.state
    if (!state || state.sliceDoc() === text) return
    view.current?.dispatch({
      changes: { from: 0, to: state.doc.length, insert: text },
      annotations: Transaction.remote.of(true),
    })
  }, [text])

  useEffect(() => {
    const doc = view.current?.state.doc
    if (!doc || !place?.line) return
    const anchor = doc.line(Math.min(place.line, doc.lines)).from
    view.current?.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: 'center' }),
    })
  }, [place])

  return <div ref={box} className="min-h-0 flex-1" />
}
