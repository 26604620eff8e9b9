import { Tabs as Primitive } from 'radix-ui'
import type { ComponentProps } from 'react'

export const Tabs = Primitive.Root
export const TabsContent = Primitive.Content

export function TabsList(props: ComponentProps<typeof Primitive.List>) {
  return (
    <Primitive.List className="flex gap-1 overflow-x-auto aria-[orientation=vertical]:flex-col" {...props} />
  )
}

export function TabsTrigger(props: ComponentProps<typeof Primitive.Trigger>) {
  return (
    <Primitive.Trigger
      className="flex h-9 shrink-0 items-center gap-2.5 rounded-lg px-3 font-medium whitespace-nowrap text-muted-foreground -outline-offset-2 hover:text-foreground aria-selected:bg-accent aria-selected:text-foreground pointer-coarse:min-h-11 pointer-coarse:min-w-11"
      {...props}
    />
  )
}
