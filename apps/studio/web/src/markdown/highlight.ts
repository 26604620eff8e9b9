import { toJsxRuntime } from 'hast-util-to-jsx-runtime'
import { common, createLowlight } from 'lowlight'
import type { ReactNode } from 'react'
import { Fragment, jsx, jsxs } from 'react/jsx-runtime'

/** Past this, highlighting on every batch of tokens would stall the page. */
const MAX_CHARACTERS = 30_000

const lowlight = createLowlight(common)

export function highlight(code: string, language: string): ReactNode {
  if (code.length > MAX_CHARACTERS || !lowlight.registered(language)) return code
  return toJsxRuntime(lowlight.highlight(language, code), { Fragment, jsx, jsxs })
}
