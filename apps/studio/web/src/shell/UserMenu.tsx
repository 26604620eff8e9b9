import { ChevronsUpDown, ExternalLink, KeyRound, LogOut, Settings } from 'lucide-react'
import { useState } from 'react'
import { Link } from 'wouter'
import { PasswordDialog } from '@/account/PasswordDialog'
import { signOut } from '@/api/account'
import { Avatar } from '@/components/ui/avatar'
import { Button } from '@/components/ui/button'
import {
  DropdownMenu,
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuSeparator,
  DropdownMenuTrigger,
} from '@/components/ui/dropdown-menu'
import { toastError } from '@/i18n/describeError'
import { useText } from '@/i18n/language'
import { AppearanceItems } from './AppearanceMenu'
import { useMe, useSite } from './session'

export function UserMenu() {
  const t = useText()
  const { username } = useMe()
  const { githubUrl } = useSite()
  const [isChangingPassword, setIsChangingPassword] = useState(false)

  return (
    <>
      <DropdownMenu>
        <DropdownMenuTrigger asChild>
          <Button variant="ghost" className="h-11 w-full gap-2.5 px-2">
            <Avatar name={username} />
            <span className="sr-only">{t.shell.userMenu} </span>
            <span className="flex-1 truncate text-left text-foreground">{username}</span>
            <ChevronsUpDown />
          </Button>
        </DropdownMenuTrigger>
        <DropdownMenuContent side="top" className="w-(--radix-dropdown-menu-trigger-width)">
          <AppearanceItems />
          <DropdownMenuSeparator />
          <DropdownMenuItem onSelect={() => setIsChangingPassword(true)}>
            <KeyRound />
            {t.account.changePassword}
          </DropdownMenuItem>
          <DropdownMenuItem asChild>
            <Link href="/admin">
              <Settings />
              {t.shell.admin}
            </Link>
          </DropdownMenuItem>
          {githubUrl && /^https?:\/\//i.test(githubUrl) && (
            <DropdownMenuItem asChild>
              <a href={githubUrl} target="_blank" rel="noopener noreferrer">
                <ExternalLink />
                GitHub
              </a>
            </DropdownMenuItem>
          )}
          <DropdownMenuSeparator />
          <DropdownMenuItem onSelect={() => signOut().catch(toastError)}>
            <LogOut />
            {t.account.signOut}
          </DropdownMenuItem>
        </DropdownMenuContent>
      </DropdownMenu>
      {isChangingPassword && <PasswordDialog onClose={() => setIsChangingPassword(false)} />}
    </>
  )
}
