import { memo, type ComponentProps } from 'react'
import ReactMarkdown, { type Components, type ExtraProps, type Options } from 'react-markdown'
import remarkCjkFriendly from 'remark-cjk-friendly'
import remarkGfm from 'remark-gfm'
import remarkMath from 'remark-math'
import { useText } from '@/i18n/language'
import { splitBlocks } from './blocks'
import { cellBreaks } from './cellBreaks'
import { CodeBlock } from './CodeBlock'
import { UnfinishedContext } from './context'
import { Diagram } from './Diagram'
import { Formula } from './Formula'
import { markFormulas, readFormula } from './formulas'
import { MarkdownImage, MarkdownLink } from './links'

// CommonMark alone doesn't close **bold** after Chinese punctuation, and a single ~ often means "about".
const PLUGINS: Options['remarkPlugins'] = [
  [remarkGfm, { singleTilde: false }],
  [remarkMath, { singleDollarTextMath: false }],
  remarkCjkFriendly,
  cellBreaks,
]
const COMPONENTS: Components = {
  a: MarkdownLink,
  img: MarkdownImage,
  pre: Fence,
  code: InlineCode,
  table: Table,
  input: TaskBox,
}

/** `MarkdownLink` and `MarkdownImage` judge every address, and need to see `sandbox:` ones. */
const keepAddress = (address: string) => address

/** Raw HTML in the text is shown as text. */
export function Markdown({ text, isGrowing }: { text: string; isGrowing: boolean }) {
  const blocks = splitBlocks(markFormulas(text))

  return (
    <div className="markdown">
      {blocks.map(({ source, endsInsideFence }, index) => (
        <Block key={index} source={source} isUnfinished={isGrowing && endsInsideFence} />
      ))}
    </div>
  )
}

const Block = memo(function Block({ source, isUnfinished }: { source: string; isUnfinished: boolean }) {
  return (
    <UnfinishedContext value={isUnfinished}>
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS} urlTransform={keepAddress}>
        {source}
      </ReactMarkdown>
    </UnfinishedContext>
  )
})

function Fence({ node }: ExtraProps) {
  const element = node?.children[0]
  if (element?.type !== 'element') return null
  const code = element.children
    .map((child) => (child.type === 'text' ? child.value : ''))
    .join('')
    .replace(/\n$/, '')
  const language = /language-(\S+)/.exec(String(element.properties.className))?.[1]?.toLowerCase() ?? ''

  if (language === 'math') return <Formula tex={code} isDisplayed />
  return language === 'mermaid' ? <Diagram code={code} /> : <CodeBlock code={code} language={language} />
}

/** remark-math hands a formula over as code. */
function InlineCode({ className, children }: ComponentProps<'code'>) {
  if (className?.includes('math-inline')) return <Formula {...readFormula(String(children))} />
  return <code>{children}</code>
}

function Table({ children }: ComponentProps<'table'>) {
  return (
    <div className="table-frame" tabIndex={0}>
      <table>{children}</table>
    </div>
  )
}

function TaskBox({ checked }: ComponentProps<'input'>) {
  const t = useText().message
  return <input type="checkbox" checked={checked} disabled aria-label={checked ? t.taskDone : t.taskOpen} />
}
