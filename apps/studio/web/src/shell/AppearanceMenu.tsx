import { Languages, Monitor, Moon, Sun } from 'lucide-react'
import { IconButton } from '@/components/ui/button'
import {
  DropdownMenu,
  DropdownMenuContent,
  DropdownMenuLabel,
  DropdownMenuRadioGroup,
  DropdownMenuRadioItem,
  DropdownMenuSeparator,
  DropdownMenuTrigger,
} from '@/components/ui/dropdown-menu'
import { language, LANGUAGE_NAMES, LANGUAGES, useText } from '@/i18n/language'
import { useStore } from '@/state/store'
import { theme, THEMES } from './theme'

const THEME_ICONS = { system: <Monitor />, light: <Sun />, dark: <Moon /> }

/** For the pages that have no user menu. */
export function AppearanceMenu() {
  const t = useText()

  return (
    <DropdownMenu>
      <DropdownMenuTrigger asChild>
        <IconButton label={t.shell.appearance}>
          <Languages />
        </IconButton>
      </DropdownMenuTrigger>
      <DropdownMenuContent align="end">
        <AppearanceItems />
      </DropdownMenuContent>
    </DropdownMenu>
  )
}

export function AppearanceItems() {
  const t = useText()

  return (
    <>
      <DropdownMenuRadioGroup aria-label={t.shell.language} value={useStore(language)}>
        <DropdownMenuLabel>{t.shell.language}</DropdownMenuLabel>
        {LANGUAGES.map((name) => (
          <DropdownMenuRadioItem key={name} value={name} lang={name} onSelect={() => language.set(name)}>
            {LANGUAGE_NAMES[name]}
          </DropdownMenuRadioItem>
        ))}
      </DropdownMenuRadioGroup>
      <DropdownMenuSeparator />
      <DropdownMenuRadioGroup aria-label={t.shell.theme} value={useStore(theme)}>
        <DropdownMenuLabel>{t.shell.theme}</DropdownMenuLabel>
        {THEMES.map((name) => (
          <DropdownMenuRadioItem key={name} value={name} onSelect={() => theme.set(name)}>
            {THEME_ICONS[name]}
            {t.shell.themes[name]}
          </DropdownMenuRadioItem>
        ))}
      </DropdownMenuRadioGroup>
    </>
  )
}
