import type { Plugin } from 'vite'

export function database(): Plugin
