//! The ChromeDriver process, which owns the browser's processes and their scratch folder.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::Context;
use frontagent_mcp_kit::platform::{self, Lineage, ProcessTree};
use tempfile::TempDir;

/// Dropping it ends the driver and the browser, at any point of starting them.
pub(crate) struct Driver {
    child: Child,
    tree: ProcessTree,
    scratch: TempDir,
}

impl Driver {
    /// Returns the driver and its URL.
    pub(crate) async fn start(program: &Path) -> anyhow::Result<(Self, String)> {
        let scratch = tempfile::Builder::new().prefix("mcp-web-").tempdir()?;
        let lineage = Lineage::unique();
        let (output, writer) = std::io::pipe()?;
        let mut command = Command::new(program);
        command.arg("--port=0").envs([lineage.variable()]);
        // Chrome keeps crash reports in the config folder, whatever its profile is.
        command.envs(["TMPDIR", "XDG_CONFIG_HOME"].map(|name| (name, scratch.path())));
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        platform::lead_own_group(&mut command);
        let child = command.spawn().with_context(|| format!("can't start {}", program.display()))?;
        drop(command);
        let driver = Self { tree: ProcessTree::new(child.id(), lineage), child, scratch };

        let (started, port) = tokio::sync::oneshot::channel();
        std::thread::spawn(move || {
            let mut lines = BufReader::new(output).lines().map_while(Result::ok);
            let mut last = String::new();
            let port = lines.find_map(|line| {
                last = line;
                last.split_once("successfully on port ")?.1.trim_end_matches('.').parse::<u16>().ok()
            });
            let _ = started.send(port.ok_or(last));
            lines.for_each(|line| tracing::debug!("chromedriver: {line}"));
        });
        let port =
            port.await?.map_err(|last| anyhow::anyhow!("{} ended at once: {last}", program.display()))?;
        Ok((driver, format!("http://127.0.0.1:{port}")))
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
