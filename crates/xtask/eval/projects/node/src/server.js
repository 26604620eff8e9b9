import { createApp } from './app.js'

const server = createApp().listen(Number(process.env.PORT ?? 3000), (error) => {
  if (error) throw error
  console.log(`Listening on http://localhost:${server.address().port}`)
})
