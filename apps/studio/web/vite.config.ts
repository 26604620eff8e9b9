import tailwindcss from '@tailwindcss/vite'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'vite'

export default defineConfig({
  plugins: [react(), tailwindcss()],
  resolve: { tsconfigPaths: true },
  // The Host header stays as it is, so that the server sees a same-origin request.
  server: { proxy: { '/api': { target: 'http://127.0.0.1:3001', changeOrigin: false } } },
  // Mermaid's chunks are large, but load only when a diagram is shown.
  build: { reportCompressedSize: false, chunkSizeWarningLimit: 2000 },
})
