import express from 'express'

/** @returns {import('express').Express} an app with state of its own, not yet listening */
export function createApp() {
  const app = express()

  app.get('/health', (_req, res) => {
    res.json({ status: 'ok' })
  })

  return app
}
