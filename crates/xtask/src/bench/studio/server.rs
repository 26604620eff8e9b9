//! A studio's process, and the memory of all that it starts.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, ensure};
use tokio::task::JoinHandle;

use crate::bench::process::{family, running};
use crate::bench::programs::program;

/// Killed, with SIGKILL, when dropped.
pub(in crate::bench) struct Server {
    pub(in crate::bench) address: String,
    process: Child,
}

impl Server {
    pub(in crate::bench) fn start(folder: &Path, model: &str) -> anyhow::Result<Self> {
        let mut command = Command::new(program("frontagent-studio")?);
        command.args(["--port", "0", "--provider", "openai", "--model", "scripted", "--api-key", "none"]);
        command.arg(format!("--base-url=http://{model}/v1")).current_dir(folder).env("ADMIN_KEY", "bench");
        let mut server = Self { address: String::new(), process: command.stderr(Stdio::piped()).spawn()? };
        let stderr = server.process.stderr.take().context("it has no stderr")?;
        let (mut lines, mut greeting) = (BufReader::new(stderr).lines().map_while(Result::ok), String::new());
        let address = lines.find_map(|line| {
            greeting.push_str(&format!("{line}\n"));
            line.trim().strip_prefix("Open    http://").map(String::from)
        });
        server.address = address.with_context(|| format!("the studio didn't start:\n{greeting}"))?;
        ensure!(greeting.contains("in bwrap"), "this needs a working bubblewrap:\n{greeting}");
        std::thread::spawn(move || lines.for_each(|line| eprintln!("studio: {line}")));
        Ok(server)
    }

    /// The most MiB seen until `work` ends: the studio's own peak, and its descendants' shares of their pages.
    pub(in crate::bench) async fn peak_memory<T>(&self, work: JoinHandle<T>) -> anyhow::Result<(T, f64)> {
        let (id, mut most) = (i32::try_from(self.process.id())?, 0.0_f64);
        let mebibytes = |id: i32, file: &str, field: &str| {
            let text = std::fs::read_to_string(format!("/proc/{id}/{file}")).ok()?;
            let size = text.lines().find_map(|line| line.strip_prefix(field))?;
            Some(size.trim().trim_end_matches(" kB").parse::<f64>().ok()? / 1024.0)
        };
        while !work.is_finished() {
            tokio::time::sleep(Duration::from_secs(1)).await;
            let descendants = family(id, &running()?).into_iter().filter(|other| *other != id);
            most = most.max(descendants.filter_map(|other| mebibytes(other, "smaps_rollup", "Pss:")).sum());
        }
        Ok((work.await?, most + mebibytes(id, "status", "VmHWM:").context("this needs Linux's /proc")?))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
