// Runs before the first paint, so a dark page never flashes white. The content security policy forbids it inline.
{
  let theme = null
  try {
    theme = localStorage.getItem('studio.theme')
  } catch {
    // Storage is blocked, so follow the system.
  }
  const isDark = theme === 'dark' || (theme !== 'light' && matchMedia('(prefers-color-scheme: dark)').matches)
  document.documentElement.classList.toggle('dark', isDark)
}
