import { useMutation, useQuery } from '@tanstack/react-query'
import { restoreVersion, versionsQuery } from '@/api/projects'
import type { Project, Version } from '@/api/types'
import { toastError } from '@/i18n/describeError'

export function waitingRace({ cards }: Project) {
  return cards.findLast(({ body, status }) => body.type === 'race' && status === 'waiting')
}

/** Whether this is a change that failed or was stopped, and so has not replaced the version in use. */
export function isHeld({ head, cards }: Project, { number, verdict }: Version) {
  const isInRace = cards.some(
    ({ body }) => body.type === 'race' && body.entries.some(({ version }) => version === number),
  )
  return number > head && (verdict === 'failed' || verdict === 'unfinished') && !isInRace
}

/** The newest is first. QA may amend a version after its card has ended, so cards read the verdict here. */
export function useVersions(project: Project) {
  return useQuery(versionsQuery(project)).data?.versions ?? []
}

export function useRestore({ id }: Project, onRestored: () => void) {
  return useMutation({
    mutationFn: (number: number) => restoreVersion(id, number),
    onSuccess: onRestored,
    onError: toastError,
  })
}
