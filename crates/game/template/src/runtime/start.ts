import { loadArt, loadPack } from './pack/load'
import { Page } from './page/page'
import { Session } from './session'
import { Stage } from './view/stage'

export async function start(main: HTMLElement) {
  const isPlaytest = import.meta.env.DEV && new URLSearchParams(location.search).has('playtest')
  const pack = loadPack()
  const art = await loadArt(pack)
  const session = new Session(pack)
  const page = new Page(main, session, art, isPlaytest)
  const stage = new Stage(page, session, art, isPlaytest)
  await stage.ready

  // The constant is repeated here so that a production build drops the import.
  if (import.meta.env.DEV && isPlaytest) {
    const { install } = await import('./playtest/install')
    install(session, page, stage)
  } else {
    stage.runClock()
  }
}
