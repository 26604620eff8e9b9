import { useMutation } from '@tanstack/react-query'
import type { SubmitEvent } from 'react'

/** Gives a field's text by its name. */
export type Fields = (name: string) => string

export function useForm(action: (field: Fields) => Promise<unknown>, onSuccess?: () => void) {
  // Fields hold passwords and keys, so the cache must not keep them.
  const { mutate, isPending, error } = useMutation({ mutationFn: action, onSuccess, gcTime: 0 })

  function onSubmit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault()
    const data = new FormData(event.currentTarget)
    if (!isPending) mutate((name) => String(data.get(name) ?? ''))
  }

  return { onSubmit, isPending, error }
}
