// Serves db/queries.json under `vite` and `vite preview`, from the Neon database at DATABASE_URL.
import { readFileSync } from 'node:fs'
import { json } from 'node:stream/consumers'
import { loadEnv } from 'vite'

const BOOLEAN = 16
/** Two integers, two floats, json and jsonb. Every other type comes as text. */
const JSON_TYPES = [21, 23, 700, 701, 114, 3802]

/** @returns {import('vite').Plugin} */
export function database() {
  /** @param {import('vite').ViteDevServer | import('vite').PreviewServer} server */
  const serve = ({ middlewares, config }) => {
    middlewares.use('/api/db/', async (request, response) => {
      response.setHeader('Content-Type', 'application/json')
      try {
        const sql = JSON.parse(readFileSync(`${config.root}/db/queries.json`, 'utf8'))[request.url.slice(1)]
        // Another site's form can't send this type.
        const isOwn = request.headers['content-type'] === 'application/json'
        if (typeof sql !== 'string' || !isOwn) throw new Error('there is no such query')
        response.end(
          JSON.stringify(await run(loadEnv(config.mode, config.root, ''), sql, await json(request))),
        )
      } catch (error) {
        response.writeHead(422).end(JSON.stringify({ error: error.message }))
      }
    })
  }
  return { name: 'database', configureServer: serve, configurePreviewServer: serve }
}

/**
 * @param {Record<string, string>} settings
 * @param {string} query
 * @param {unknown[]} values
 */
async function run({ DATABASE_URL, NEON_SQL_URL }, query, values) {
  if (!DATABASE_URL) throw new Error('set DATABASE_URL in .env.local')
  const params = values.map((value) =>
    value === null || typeof value === 'string' ? value : JSON.stringify(value),
  )
  const answer = await fetch(
    NEON_SQL_URL ?? `https://${new URL(DATABASE_URL).hostname.replace(/^[^.]+/, 'api')}/sql`,
    {
      method: 'POST',
      headers: {
        'Content-Type': 'application/json',
        'Neon-Connection-String': DATABASE_URL,
        'Neon-Raw-Text-Output': 'true',
        'Neon-Array-Mode': 'true',
      },
      body: JSON.stringify({ query, params }),
    },
  )
  const { fields, rows, message } = await answer.json()
  if (!answer.ok) throw new Error(message)
  return rows.map((cells) =>
    Object.fromEntries(fields.map((field, at) => [field.name, typed(field.dataTypeID, cells[at])])),
  )
}

/**
 * @param {number} type
 * @param {string | null} text
 */
function typed(type, text) {
  if (text === null) return null
  if (type === BOOLEAN) return text === 't'
  return JSON_TYPES.includes(type) ? JSON.parse(text) : text
}
