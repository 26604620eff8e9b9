import { useLayoutEffect, useRef, useState, type MouseEvent } from 'react'

const SLACK_PX = 24

const isAtEnd = (box: Element) => box.scrollHeight - box.scrollTop - box.clientHeight < SLACK_PX

/** Keeps a box at its end as it grows, until the user scrolls up. A new `turn` takes it back there. */
export function useAutoscroll(turn: string | undefined) {
  const boxRef = useRef<HTMLDivElement>(null)
  const isPinned = useRef(true)
  const [isAway, setIsAway] = useState(false)

  useLayoutEffect(() => {
    const box = boxRef.current
    if (!box?.firstElementChild) return
    isPinned.current = true
    box.scrollTop = box.scrollHeight
    let lastTop = box.scrollTop

    // Growth also leaves the box short of its end, so only moving up lets go of it.
    const onScroll = () => {
      if (isAtEnd(box)) isPinned.current = true
      else if (box.scrollTop < lastTop) isPinned.current = false
      lastTop = box.scrollTop
      setIsAway(!isPinned.current)
    }
    const resizes = new ResizeObserver(() => {
      onScroll()
      if (isPinned.current) box.scrollTop = box.scrollHeight
      lastTop = box.scrollTop
    })
    resizes.observe(box)
    resizes.observe(box.firstElementChild)
    box.addEventListener('scroll', onScroll, { passive: true })

    return () => {
      resizes.disconnect()
      box.removeEventListener('scroll', onScroll)
    }
  }, [turn])

  /** What the user has just unfolded should stay where it is. */
  function holdOnExpand({ target }: MouseEvent) {
    if (target instanceof Element && target.closest('[aria-expanded]')) isPinned.current = false
  }

  function scrollToEnd() {
    isPinned.current = true
    boxRef.current?.scrollTo({ top: boxRef.current.scrollHeight })
  }

  return { boxRef, isAway, holdOnExpand, scrollToEnd }
}
