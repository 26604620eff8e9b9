//! Running programs, and the folders that chores work in.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use etcetera::BaseStrategy;
use frontagent_platform::{Lineage, ProcessTree};

pub(crate) fn repository() -> PathBuf {
    let this_crate = Path::new(env!("CARGO_MANIFEST_DIR"));
    this_crate.ancestors().nth(2).unwrap_or(this_crate).to_owned()
}

/// A folder for downloads that later runs reuse.
pub(crate) fn cache(name: &str) -> anyhow::Result<PathBuf> {
    let folder = etcetera::choose_base_strategy()?.cache_dir().join("frontagent").join(name);
    std::fs::create_dir_all(&folder).with_context(|| format!("can't create {}", folder.display()))?;
    Ok(folder)
}

pub(crate) fn say(what: &str) {
    println!("==> {what}");
}

pub(crate) fn has(program: &str) -> bool {
    which::which(program).is_ok()
}

/// A command that starts in the repository. `line` is split at spaces.
pub(crate) fn command(line: &str) -> Command {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words).current_dir(repository());
    // What `cargo run` sets for this crate would make build scripts that watch it run again.
    let is_cargos = |name: &OsStr| {
        name.to_str()
            .is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
    };
    for (name, _) in std::env::vars_os().filter(|(name, _)| is_cargos(name)) {
        command.env_remove(name);
    }
    command
}

pub(crate) trait Run {
    fn run(&mut self) -> anyhow::Result<()>;
    /// Its stdout, whatever its exit status.
    fn read(&mut self) -> anyhow::Result<String>;
    /// Its exit status, or `None` if it had to be stopped.
    fn status_within(&mut self, limit: Duration) -> anyhow::Result<Option<i32>>;
}

impl Run for Command {
    fn run(&mut self) -> anyhow::Result<()> {
        let status =
            self.status().with_context(|| format!("can't start {}", self.get_program().display()))?;
        let words: Vec<_> =
            [self.get_program()].into_iter().chain(self.get_args()).map(OsStr::to_string_lossy).collect();
        ensure!(status.success(), "`{}` failed ({status})", words.join(" "));
        Ok(())
    }

    fn read(&mut self) -> anyhow::Result<String> {
        let output =
            self.output().with_context(|| format!("can't start {}", self.get_program().display()))?;
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    fn status_within(&mut self, limit: Duration) -> anyhow::Result<Option<i32>> {
        // It stays in our process group, so that Ctrl-C reaches it. The mark finds its descendants.
        let (lineage, started) = (Lineage::unique(), Instant::now());
        let child = self.envs([lineage.variable()]).stdin(Stdio::null()).spawn();
        let mut child = child.with_context(|| format!("can't start {}", self.get_program().display()))?;
        while started.elapsed() < limit {
            if let Some(status) = child.try_wait()? {
                return Ok(Some(status.code().unwrap_or(-1)));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        ProcessTree::new(child.id(), lineage).terminate();
        let _ = child.kill();
        child.wait()?;
        Ok(None)
    }
}

/// Installs a folder's npm packages, unless they are those of its lockfile already.
pub(crate) fn npm_install(folder: &str) -> anyhow::Result<()> {
    ensure!(has("npm"), "Node 20.19 or later is needed, with npm. Get it from nodejs.org");
    let path = repository().join(folder);
    let (lockfile, stamp) =
        (std::fs::read(path.join("package-lock.json"))?, path.join("node_modules/.installed-from"));
    if std::fs::read(&stamp).is_ok_and(|installed| installed == lockfile) {
        return Ok(());
    }
    say(&format!("Installing the npm packages of {folder}"));
    command("npm ci --no-audit --no-fund").current_dir(&path).run()?;
    Ok(std::fs::write(stamp, lockfile)?)
}

/// Shows progress, and leaves either the whole file or none.
pub(crate) fn download(url: &str, to: &Path) -> anyhow::Result<()> {
    if !to.is_file() {
        let partial = to.with_added_extension("partial");
        command("curl --fail --location --retry 3 --continue-at - --progress-bar --output")
            .arg(&partial)
            .arg(url)
            .run()?;
        std::fs::rename(partial, to)?;
    }
    Ok(())
}
