import { createContext } from 'react'

/** The conversation whose files may be linked. Null for a reader who can't download them. */
export const WorkspaceContext = createContext<string | null>(null)

/** True inside a code block that is still being written. */
export const UnfinishedContext = createContext(false)
