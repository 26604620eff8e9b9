import { defineConfig } from 'vite'

export default defineConfig({
  // Relative, so that a build plays from any folder of any host.
  base: './',
  plugins: [],
  // Phaser alone is well over the usual limit.
  build: { chunkSizeWarningLimit: 2500 },
})
