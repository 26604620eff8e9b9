// The peer: what an engineer would write with Playwright to open each page, photograph it and run axe on it.
import { spawn } from 'node:child_process'
import { createRequire } from 'node:module'
import { stripVTControlCharacters } from 'node:util'
import { chromium } from 'playwright-core'

const [executablePath, list] = process.argv.slice(2)
const axe = createRequire(import.meta.url).resolve('axe-core/axe.min.js')
const server = spawn('npm', ['run', 'dev'], { detached: true, stdio: ['ignore', 'pipe', 'ignore'] })
try {
  const origin = await new Promise((resolve, reject) => {
    server.on('exit', () => reject(new Error('the dev server ended')))
    server.stdout.on('data', (text) => {
      const url = /http:\/\/(localhost|127\.0\.0\.1):\d+/.exec(stripVTControlCharacters(String(text)))
      if (url) resolve(url[0])
    })
  })
  const browser = await chromium.launch({ executablePath })
  const page = await browser.newPage()
  for (const { path, width, dark } of JSON.parse(list)) {
    await page.setViewportSize({ width, height: 800 })
    await page.emulateMedia({ colorScheme: dark ? 'dark' : 'light' })
    await page.goto(origin + path, { waitUntil: 'networkidle' })
    await page.screenshot({ fullPage: true })
    await page.addScriptTag({ path: axe })
    await page.evaluate('axe.run().then((found) => found.violations.length)')
  }
  await browser.close()
} finally {
  process.kill(-server.pid)
}
