import { useInfiniteQuery, useMutation } from '@tanstack/react-query'
import { Gamepad2 } from 'lucide-react'
import { useState } from 'react'
import { useLocation } from 'wouter'
import { createGame, gamesQuery } from '@/api/games'
import { chosenModel } from '@/builder/choices'
import { ProjectGrid } from '@/builder/home/ProjectGrid'
import { pageOf } from '@/builder/kinds'
import { PromptFrame } from '@/builder/PromptFrame'
import { ModelPicker } from '@/chat/composer/ReplyOptions'
import { PagedList } from '@/components/PagedList'
import { SearchBox } from '@/components/SearchBox'
import { Button } from '@/components/ui/button'
import { Empty } from '@/components/ui/empty'
import { useText } from '@/i18n/language'
import { PageHeader } from '@/shell/Shell'
import { useDraft } from '@/state/draft'
import { PersonaPicker, type Persona } from './PersonaPicker'

export function GamesHome() {
  const t = useText().games
  return (
    <div className="relative flex min-w-0 flex-1 flex-col overflow-y-auto">
      <PageHeader title={t.newGame} />
      <div className="mx-auto w-full max-w-4xl px-4 pt-2 pb-14 sm:px-6 sm:pt-6">
        <span className="mx-auto grid size-12 place-items-center rounded-2xl bg-primary/10 text-primary">
          <Gamepad2 className="size-6" />
        </span>
        <h2 className="mt-4 text-center text-2xl font-semibold tracking-tight sm:text-3xl">{t.welcome}</h2>
        <p className="mt-2 mb-7 text-center text-[0.9375rem] text-balance text-muted-foreground">{t.lead}</p>
        <NewGame />
        <YourGames />
      </div>
    </div>
  )
}

function NewGame() {
  const t = useText().games
  const [, navigate] = useLocation()
  const [brief, setBrief] = useDraft('game.brief', '')
  const [persona, setPersona] = useDraft<Persona | null>('game.persona', null)
  const creating = useMutation({
    mutationFn: () => createGame({ brief, persona: persona?.words.trim() || undefined, ...chosenModel() }),
    onSuccess(game) {
      setBrief('')
      setPersona(null)
      navigate(pageOf(game))
    },
  })

  /** What the user has typed stays, and only an example that was added last gives way. */
  function addExample(example: string) {
    const previous = t.examples.find((other) => brief.endsWith(other.brief))
    const typed = previous ? brief.slice(0, -previous.brief.length) : brief
    setBrief(typed.trim() ? `${typed.trimEnd()}\n${example}` : example)
  }

  return (
    <>
      <PromptFrame
        text={brief}
        label={t.brief}
        sendLabel={t.make}
        placeholder={t.describe}
        isSending={creating.isPending}
        error={creating.error}
        onChange={setBrief}
        onSend={creating.mutate}
        below={<PersonaPicker persona={persona} onChange={setPersona} />}
        options={<ModelPicker />}
      />
      <div role="group" aria-label={t.examplesLabel} className="mt-4 flex flex-wrap justify-center gap-2">
        {t.examples.map((example) => (
          <Button
            key={example.title}
            variant="outline"
            size="sm"
            className="rounded-full font-normal"
            onClick={() => addExample(example.brief)}
          >
            {example.title}
          </Button>
        ))}
      </div>
    </>
  )
}

function YourGames() {
  const t = useText().games
  const [search, setSearch] = useState('')
  const query = useInfiniteQuery(gamesQuery(search))
  return (
    <section aria-label={t.yours} className="mt-12">
      <div className="mb-3 flex items-center justify-between gap-4">
        <h2 className="shrink-0 font-medium">{t.yours}</h2>
        <SearchBox label={t.search} onSearch={setSearch} />
      </div>
      <PagedList
        query={query}
        search={search}
        empty={<Empty icon={Gamepad2} title={t.noGames} hint={t.noGamesHint} />}
      >
        {(games) => <ProjectGrid projects={games} />}
      </PagedList>
    </section>
  )
}
