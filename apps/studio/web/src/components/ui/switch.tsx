import { Switch as Primitive } from 'radix-ui'
import type { ComponentProps } from 'react'

/** On a touch screen, an unseen margin around it makes a target of 44 px. */
export function Switch(props: ComponentProps<typeof Primitive.Root>) {
  return (
    <Primitive.Root
      className="relative inline-flex h-5 w-9 shrink-0 items-center rounded-full bg-muted-foreground/55 p-0.5 transition-colors data-[state=checked]:bg-primary pointer-coarse:after:absolute pointer-coarse:after:-inset-x-1 pointer-coarse:after:-inset-y-3"
      {...props}
    >
      <Primitive.Thumb className="size-4 rounded-full bg-background shadow-sm transition-transform data-[state=checked]:translate-x-4" />
    </Primitive.Root>
  )
}
