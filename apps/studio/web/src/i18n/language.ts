import { createPreference } from '@/state/preference'
import { useStore } from '@/state/store'
import * as account from './text/account'
import * as admin from './text/admin'
import * as builder from './text/builder'
import * as chat from './text/chat'
import * as controls from './text/controls'
import * as gameNames from './text/gameNames'
import * as gamePanes from './text/gamePanes'
import * as games from './text/games'
import * as message from './text/message'
import * as models from './text/models'
import * as reasons from './text/reasons'
import * as timeline from './text/timeline'
import * as workspace from './text/workspace'

export const LANGUAGES = ['en', 'zh'] as const
export const LANGUAGE_NAMES = { en: 'English', zh: '中文' }

type Language = (typeof LANGUAGES)[number]

function dictionary(name: Language, locale: string) {
  return {
    locale,
    ...controls[name],
    account: account[name],
    admin: admin[name],
    builder: { ...builder[name], ...timeline[name], ...workspace[name] },
    chat: chat[name],
    games: { ...games[name], ...gameNames[name], ...gamePanes[name] },
    message: message[name],
    models: models[name],
    reasons: reasons[name],
  }
}

const DICTIONARIES = { en: dictionary('en', 'en'), zh: dictionary('zh', 'zh-CN') }

export type Dictionary = ReturnType<typeof dictionary>

export const language = createPreference<Language>(
  'language',
  /^zh\b/i.test(navigator.language) ? 'zh' : 'en',
  LANGUAGES,
)

export function useText() {
  return DICTIONARIES[useStore(language)]
}

export function currentText() {
  return DICTIONARIES[language.get()]
}
