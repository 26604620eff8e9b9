import mermaid from 'mermaid'

// An image can't load the page's font, and labels must be measured in the font that shows them.
const FONT = 'system-ui, sans-serif'

/** What a diagram's own front matter and directives can't override. */
const LOCKED = [
  'secure',
  'securityLevel',
  'startOnLoad',
  'maxTextSize',
  'maxEdges',
  'suppressErrorRendering',
  'theme',
  'fontFamily',
]

let drawn = 0

/** Gives an image's attributes. Inside an `<img>`, an SVG can neither run scripts nor fetch anything. */
export async function drawDiagram(code: string, isDark: boolean) {
  // Labels are SVG text: Mermaid 13 draws HTML ones only through a plugin, which we leave out.
  mermaid.initialize({
    startOnLoad: false,
    securityLevel: 'strict',
    suppressErrorRendering: true,
    secure: LOCKED,
    theme: isDark ? 'redux-dark-color' : 'redux-color',
    fontFamily: FONT,
    themeVariables: { fontFamily: FONT },
  })
  const { svg } = await mermaid.render(`diagram-${++drawn}`, code)
  return toImage(svg)
}

function toImage(markup: string) {
  // Mermaid writes HTML with a fluid width. An image needs well-formed XML with a size.
  const svg = new DOMParser().parseFromString(markup, 'text/html').querySelector('svg')
  if (!svg) throw new Error('Mermaid drew nothing')
  const width = Math.ceil(svg.viewBox.baseVal?.width || 600)
  const height = Math.ceil(svg.viewBox.baseVal?.height || 400)
  svg.setAttribute('width', String(width))
  svg.setAttribute('height', String(height))
  svg.style.removeProperty('max-width')

  const xml = new XMLSerializer().serializeToString(svg)
  return { src: `data:image/svg+xml;charset=utf-8,${encodeURIComponent(xml)}`, width, height }
}
