export type Target = { kind: 'web' | 'anchor'; url: string } | { kind: 'file'; path: string }

const HAS_SCHEME = /^[a-z][a-z\d+.-]*:/i
const SAFE_PROTOCOLS = ['http:', 'https:', 'mailto:']

/** Where an address in Markdown leads, or null if it mustn't be followed. */
export function resolveTarget(address: string, conversationId: string | null): Target | null {
  if (address.startsWith('#')) return { kind: 'anchor', url: address }
  if (/^sandbox:/i.test(address)) return workspaceFile(address.slice('sandbox:'.length))
  if (!HAS_SCHEME.test(address) && !address.startsWith('/')) return workspaceFile(address)

  const url = parseUrl(address)
  if (!url || !SAFE_PROTOCOLS.includes(url.protocol)) return null
  const path = url.searchParams.get('path')
  const isOwnFile =
    url.origin === location.origin && url.pathname === `/api/conversations/${conversationId}/file`
  return isOwnFile && path ? { kind: 'file', path } : { kind: 'web', url: url.href }
}

/** The kinds that the server lets an `<img>` show. */
export function isPicture(path: string) {
  return /\.(png|jpe?g|gif|webp)$/i.test(path)
}

function workspaceFile(address: string): Target | null {
  const path = decode(address).replace(/^(\.?\/)+/, '')
  return path ? { kind: 'file', path } : null
}

function parseUrl(address: string) {
  try {
    return new URL(address, location.origin)
  } catch {
    return null
  }
}

function decode(address: string) {
  try {
    return decodeURIComponent(address)
  } catch {
    return address
  }
}
