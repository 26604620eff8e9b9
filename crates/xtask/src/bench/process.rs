//! A server's process: its memory, and its end along with all that it started.

use std::process::{Child, ChildStdin, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::shell::{Run, command};

const TIME_TO_END: Duration = Duration::from_secs(10);

pub(super) struct Process(Child);

impl Process {
    /// Takes the command, whose copies of the pipes would hide the server's end.
    pub(super) fn spawn(mut command: Command) -> std::io::Result<Self> {
        command.stdin(Stdio::piped()).spawn().map(Self)
    }

    pub(super) fn stdin(&mut self) -> anyhow::Result<&mut ChildStdin> {
        self.0.stdin.as_mut().context("its stdin is closed")
    }

    pub(super) fn resident_mebibytes(&self) -> anyhow::Result<f64> {
        let kibibytes = command(&format!("ps -o rss= -p {}", self.0.id())).read()?;
        Ok(kibibytes.trim().parse::<f64>().context("ps gave no resident size")? / 1024.0)
    }

    /// Closes its stdin. Whatever outlives that is killed, and is an error.
    pub(super) fn close(mut self) -> anyhow::Result<()> {
        // Listed first: a browser leads its own group, and its parent is forgotten once the server ends.
        let mut left = family(self.0.id().try_into()?, &running()?);
        drop(self.0.stdin.take());
        let deadline = Instant::now() + TIME_TO_END;
        while !left.is_empty() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(20));
            let running = running()?;
            left.retain(|id| running.iter().any(|(other, _)| other == id));
        }
        for id in &left {
            let _ = kill(Pid::from_raw(*id), Signal::SIGKILL);
        }
        self.0.wait()?;
        ensure!(left.is_empty(), "processes {left:?} still ran {TIME_TO_END:?} after its stdin was closed");
        Ok(())
    }
}

/// Each process's id and its parent's, without those that only wait to be reaped.
pub(super) fn running() -> anyhow::Result<Vec<(i32, i32)>> {
    let parse = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [id, parent, state] if !state.starts_with('Z') => Some((id.parse().ok()?, parent.parse().ok()?)),
        _ => None,
    };
    Ok(command("ps -A -o pid= -o ppid= -o stat=").read()?.lines().filter_map(parse).collect())
}

/// `id` and all its descendants.
pub(super) fn family(id: i32, running: &[(i32, i32)]) -> Vec<i32> {
    let children = running.iter().filter(|(_, parent)| *parent == id);
    children.flat_map(|(child, _)| family(*child, running)).chain([id]).collect()
}
