//! The `PATH` that the user has in a terminal. A desktop app starts its servers with only the system's folders.

use std::env::{join_paths, split_paths, var_os};
use std::ffi::{OsStr, OsString};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, mpsc};

use super::{Lineage, ProcessTree, lead_own_session};
use crate::limits::LOGIN_SHELL_TIMEOUT;

const SYSTEM_FOLDERS: [&str; 9] = [
    "/usr/local/sbin",
    "/usr/local/bin",
    "/usr/sbin",
    "/usr/bin",
    "/sbin",
    "/bin",
    "/usr/local/games",
    "/usr/games",
    "/snap/bin",
];

/// Where version managers put Node, under the home folder.
const MANAGED_FOLDERS: [&str; 9] = [
    ".volta/bin",
    ".local/share/fnm/aliases/default/bin",
    "Library/Application Support/fnm/aliases/default/bin",
    ".local/share/mise/shims",
    ".asdf/shims",
    ".nodenv/shims",
    ".bun/bin",
    ".local/share/pnpm",
    "Library/pnpm",
];

/// The first call may run the user's login shell, and so blocks.
pub fn search_path() -> &'static OsStr {
    static PATH: LazyLock<OsString> = LazyLock::new(|| {
        let given = var_os("PATH").unwrap_or_default();
        let mut folders: Vec<_> = split_paths(&given).filter(|path| !path.as_os_str().is_empty()).collect();
        if is_bare(&folders) {
            let login = login_shell_path().filter(|login| !is_bare(login));
            folders.splice(0..0, login.unwrap_or_else(managed_folders));
        }
        if !folders.iter().any(|folder| folder.join("node").is_file()) {
            folders.extend(managed_folders());
            folders.extend(SYSTEM_FOLDERS.map(PathBuf::from));
        }
        join_paths(folders).unwrap_or(given)
    });
    &PATH
}

pub fn find_program(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    which::which_in(name, Some(search_path()), std::env::current_dir().unwrap_or_default()).ok()
}

/// What runs a line given with `-c`. Models write for bash.
pub fn shell() -> &'static Path {
    static SHELL: LazyLock<PathBuf> = LazyLock::new(|| find_program("bash").unwrap_or("/bin/sh".into()));
    &SHELL
}

fn is_bare(folders: &[PathBuf]) -> bool {
    folders.iter().all(|folder| SYSTEM_FOLDERS.iter().any(|system| folder == Path::new(system)))
}

fn login_shell_path() -> Option<Vec<PathBuf>> {
    let mut command = Command::new(var_os("SHELL")?);
    command.args(["-i", "-l", "-c", "echo; /usr/bin/env"]);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    lead_own_session(&mut command).ok()?;
    let mut child = command.spawn().ok()?;
    let lines = BufReader::new(child.stdout.take()?).lines();
    let (found, path) = mpsc::channel();
    std::thread::spawn(move || {
        found.send(lines.map_while(Result::ok).find_map(|line| Some(line.strip_prefix("PATH=")?.to_owned())))
    });
    let path = path.recv_timeout(LOGIN_SHELL_TIMEOUT).ok().flatten();
    let _ = child.kill();
    let _ = child.wait();
    ProcessTree::new(child.id(), Lineage::unique()).terminate();
    Some(split_paths(&path?).collect())
}

fn managed_folders() -> Vec<PathBuf> {
    let home = std::env::home_dir().unwrap_or_default();
    let nvm = nvm_default(&var_os("NVM_DIR").map_or_else(|| home.join(".nvm"), PathBuf::from));
    let others = MANAGED_FOLDERS.iter().chain(&["/opt/homebrew/bin"]).map(|folder| home.join(folder));
    nvm.into_iter().chain(others).filter(|folder| folder.is_dir()).collect()
}

/// The version that the alias `default` leads to, or else the newest.
fn nvm_default(nvm: &Path) -> Option<PathBuf> {
    let numbers = |version: &str| -> Vec<u32> {
        version.trim_start_matches('v').split('.').map_while(|part| part.parse().ok()).collect()
    };
    let target = |alias: &String| std::fs::read_to_string(nvm.join("alias").join(alias.trim())).ok();
    let wanted = std::iter::successors(Some("default".to_owned()), target).take(5).last()?;
    let installed = std::fs::read_dir(nvm.join("versions/node")).ok()?.flatten();
    let best = installed.max_by_key(|entry| {
        let version = numbers(&entry.file_name().to_string_lossy());
        (version.starts_with(&numbers(wanted.trim())), version)
    });
    Some(best?.path().join("bin"))
}
