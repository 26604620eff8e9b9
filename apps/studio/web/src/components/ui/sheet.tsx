import { Dialog as Primitive } from 'radix-ui'
import type { ReactNode } from 'react'
import { cn } from './cn'
import { useReturnFocus } from './useReturnFocus'

const SIDES = { left: 'left-0 border-r [--slide-from:-100%]', right: 'right-0 border-l [--slide-from:100%]' }

type Props = { title: string; side: keyof typeof SIDES; onClose: () => void; children: ReactNode }

/** A panel over the page's edge, open for as long as it is mounted. */
export function Sheet({ title, side, onClose, children }: Props) {
  const returnFocus = useReturnFocus()

  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 animate-appear bg-black/50" />
        <Primitive.Content
          aria-describedby={undefined}
          onCloseAutoFocus={returnFocus}
          className={cn(
            'fixed inset-y-0 z-40 flex w-80 max-w-[86vw] animate-slide flex-col bg-sidebar shadow-xl outline-none',
            SIDES[side],
          )}
        >
          <Primitive.Title hidden>{title}</Primitive.Title>
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  )
}
