export function Avatar({ name }: { name: string }) {
  const [initial] = name

  return (
    <span
      aria-hidden
      className="grid size-8 shrink-0 place-items-center rounded-full bg-primary/12 text-xs font-semibold text-primary uppercase"
    >
      {initial}
    </span>
  )
}
