//! The process that we start, ChromeDriver or Firefox, with all that it starts and its scratch folder.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, anyhow};
use frontagent_mcp_kit::leftovers::{Leftover, Noted};
use frontagent_mcp_kit::platform::{self, Lineage, ProcessTree};
use tempfile::TempDir;

/// Dropping it ends the browser, at any point of starting it.
pub(crate) struct Driver {
    child: Child,
    tree: ProcessTree,
    scratch: TempDir,
    _noted: [Noted; 2],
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
        let (lineage, program) = (Lineage::unique(), command.get_program().display().to_string());
        let (output, writer) = std::io::pipe()?;
        // Browsers keep crash reports in the config folder, whatever their profile is.
        command
            .envs(["TMPDIR", "XDG_CONFIG_HOME"].map(|name| (name, scratch.path())))
            .envs([lineage.variable()]);
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        platform::lead_own_group(&mut command);
        let child = command.spawn().with_context(|| format!("can't start {program}"))?;
        drop(command);
        let _noted =
            [Leftover::Group(child.id()), Leftover::Folder(scratch.path().to_owned())].map(Leftover::note);
        let driver = Self { tree: ProcessTree::new(child.id(), lineage), child, scratch, _noted };

        let (started, address) = tokio::sync::oneshot::channel();
        std::thread::spawn(move || {
            let lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
            let mut lines = lines.map(|line| String::from_utf8_lossy(&line).into_owned());
            let mut last = String::new();
            let address = lines.find_map(|line| {
                last = line;
                Some(last.split_once(announcement)?.1.trim().trim_end_matches('.').to_owned())
            });
            let _ = started.send(address.ok_or(last));
            lines.for_each(|line| tracing::debug!("browser: {line}"));
        });
        Ok((driver, address.await?.map_err(|last| anyhow!("{program} ended at once: {last}"))?))
    }

    pub(crate) fn scratch(&self) -> &Path {
        self.scratch.path()
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        self.tree.terminate();
    }
}
