import { assemble, FILES } from './assemble'
import type { Pack } from './types'

// As text, so that a syntax error becomes a message on the page.
const configs = import.meta.glob<string>(
  ['../../../design/runtime/*.json', '../../../design/packed/atlas.json'],
  {
    eager: true,
    import: 'default',
    query: '?raw',
  },
)
const files = import.meta.glob<string>('../../../design/packed/**/*.{png,wav}', {
  eager: true,
  import: 'default',
  query: '?url',
})

interface Frame {
  x: number
  y: number
  w: number
  h: number
}

/** Each image, by id: a part of the atlas, or a whole background. */
export type Art = Map<string, Frame & { source: HTMLImageElement }>

export function loadPack(): Pack {
  return assemble(Object.assign({}, ...Object.keys(FILES).map((name) => parse(`runtime/${name}.json`))))
}

export async function loadArt(pack: Pack): Promise<Art> {
  let atlas: Promise<[HTMLImageElement, Record<string, { frame: Frame }>]> | undefined
  const entries = pack.images.map(async ({ id, kind }) => {
    if (kind === 'background') {
      const source = await loadImage(`backgrounds/${id}.png`)
      return [id, { source, x: 0, y: 0, w: source.naturalWidth, h: source.naturalHeight }] as const
    }
    atlas ??= loadImage('atlas.png').then((image) => [image, parse('packed/atlas.json').frames])
    const [source, frames] = await atlas
    if (!frames[id]) throw new Error(`design/packed/atlas.json has no image "${id}". Build the game again.`)
    return [id, { source, ...frames[id].frame }] as const
  })
  return new Map(await Promise.all(entries))
}

export function packedUrl(path: string): string | undefined {
  return files[`../../../design/packed/${path}`]
}

function parse(path: string) {
  const text = configs[`../../../design/${path}`]
  if (text === undefined) throw new Error(`design/${path} is missing.`)
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''))
  } catch (error) {
    throw new Error(`design/${path} isn't valid JSON: ${(error as Error).message}`, { cause: error })
  }
}

function loadImage(path: string): Promise<HTMLImageElement> {
  return new Promise((resolve, reject) => {
    const url = packedUrl(path)
    if (!url) throw new Error(`design/packed/${path} is missing. Build the game again.`)
    const image = new Image()
    // A sandboxed frame has no origin, and WebGL refuses an image that wasn't fetched with CORS.
    image.crossOrigin = 'anonymous'
    image.addEventListener('load', () => resolve(image))
    image.addEventListener('error', () => reject(new Error(`design/packed/${path} can't be loaded.`)))
    image.src = url
  })
}
