//! The process that we start, a browser or ChromeDriver, with all that it starts and its scratch folder.

use std::io::{BufRead, BufReader, PipeReader};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, anyhow};
use frontagent_mcp_kit::leftovers::{Leftover, Noted};
use frontagent_mcp_kit::platform::{self, Lineage, ProcessTree};
use tempfile::TempDir;
use tokio::sync::oneshot;

/// Chrome reads its pipe at descriptor 3 and writes at 4. Rust can hand a child only the first three.
const WITH_PIPE: &str = r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >&2"#;

/// Dropping it ends the browser, at any point of starting it.
pub(crate) struct Driver {
    child: Child,
    tree: ProcessTree,
    scratch: TempDir,
    _noted: [Noted; 2],
}

/// A Chrome that listens on its pipe.
pub(crate) struct PipedChrome {
    pub(crate) driver: Driver,
    pub(crate) input: ChildStdin,
    pub(crate) output: ChildStdout,
    /// It gives the last line of the log, once the browser has ended.
    pub(crate) last_words: oneshot::Receiver<String>,
}

pub(crate) fn scratch_folder() -> std::io::Result<TempDir> {
    tempfile::Builder::new().prefix("mcp-web-").tempdir()
}

impl Driver {
    /// Returns the driver, and what it prints after `announcement` when it listens.
    pub(crate) async fn start(
        mut command: Command,
        scratch: TempDir,
        announcement: &'static str,
    ) -> anyhow::Result<(Self, String)> {
        let program = command.get_program().display().to_string();
        let (output, writer) = std::io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let driver = Self::spawn(command, scratch).with_context(|| format!("can't start {program}"))?;

        let (started, address) = oneshot::channel();
        std::thread::spawn(move || {
            let mut lines = lines_of(output);
            let mut last = String::new();
            let address = lines.find_map(|line| {
                last = line;
                Some(last.split_once(announcement)?.1.trim().trim_end_matches('.').to_owned())
            });
            let _ = started.send(address.ok_or(last));
            lines.for_each(drop);
        });
        Ok((driver, address.await?.map_err(|last| anyhow!("{program} ended at once: {last}"))?))
    }

    pub(crate) fn start_piped(
        browser: &Path,
        flags: &[String],
        scratch: TempDir,
    ) -> anyhow::Result<PipedChrome> {
        let (log, writer) = std::io::pipe()?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", WITH_PIPE]).arg(browser).args(flags);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(writer);
        let mut driver = Self::spawn(command, scratch)?;
        let input = driver.child.stdin.take().context("it has no input")?;
        let output = driver.child.stdout.take().context("it has no output")?;
        let (ended, last_words) = oneshot::channel();
        std::thread::spawn(move || ended.send(lines_of(log).last().unwrap_or_default()));
        Ok(PipedChrome { driver, input, output, last_words })
    }

    fn spawn(mut command: Command, scratch: TempDir) -> std::io::Result<Self> {
        let lineage = Lineage::unique();
        // Browsers keep crash reports in the config folder, whatever their profile is.
        command.envs(["TMPDIR", "XDG_CONFIG_HOME"].map(|name| (name, scratch.path())));
        command.envs([lineage.variable()]);
        platform::lead_own_group(&mut command);
        let child = command.spawn()?;
        let _noted =
            [Leftover::Group(child.id()), Leftover::Folder(scratch.path().to_owned())].map(Leftover::note);
        Ok(Self { tree: ProcessTree::new(child.id(), lineage), child, scratch, _noted })
    }

    pub(crate) fn scratch(&self) -> &Path {
        self.scratch.path()
    }
}

/// Each line is logged too.
fn lines_of(output: PipeReader) -> impl Iterator<Item = String> {
    let lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
    lines
        .map(|line| String::from_utf8_lossy(&line).into_owned())
        .inspect(|line| tracing::debug!("browser: {line}"))
}

impl Drop for Driver {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        self.tree.terminate();
    }
}
