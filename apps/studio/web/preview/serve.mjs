// Runs in the sandbox: the project's own Vite and config, on the socket that is named or else on a free port.
import { readFileSync, realpathSync } from 'node:fs'
import { createServer as createHttpServer } from 'node:http'
import { dirname } from 'node:path'
import { createServer } from 'vite'
import { markSources } from './sources.mjs'

const root = process.cwd()
/** @param {string} name */
const read = (name) => readFileSync(new URL(name, import.meta.url), 'utf8')
// A module would run too late to hear the page's first errors, so these two are joined into one classic script.
const bridge = (read('picker.js') + read('bridge.js')).replace(/^(export |import .*)/gm, '')
const scripts = [read('storage.js'), `(() => {\n${bridge}\n})()`]
const http = createHttpServer()

const vite = await createServer({
  clearScreen: false,
  plugins: [
    markSources(root),
    {
      name: 'studio:bridge',
      transformIndexHtml: () =>
        scripts.map((children) => ({ tag: 'script', children, injectTo: 'head-prepend' })),
    },
  ],
  server: {
    middlewareMode: true,
    ws: { server: http },
    warmup: { clientFiles: ['index.html'] },
    // Only the studio can reach it, and has checked the host.
    allowedHosts: true,
    fs: { allow: [root, dirname(realpathSync('node_modules/vite'))] },
  },
})

const [socket] = process.argv.slice(2)
// The studio keeps its connections for a while, and one that closes under a request would fail it.
http.keepAliveTimeout = 0
http.on('request', vite.middlewares)
http.listen(socket ? { path: socket } : { host: '127.0.0.1', port: 0 }, () => {
  const address = http.address()
  console.log(`Listening on ${typeof address === 'string' ? address : `http://127.0.0.1:${address?.port}/`}`)
})
