//! Commands that have been started, with their logs.

use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use anyhow::{Context, ensure};
use frontagent_mcp_kit::leftovers::{Leftover, Noted};
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::platform::ProcessTree;
use frontagent_mcp_kit::shell::RunCommand;
use tokio::sync::watch;

use crate::limits::{MAX_FINISHED_BYTES, MAX_FINISHED_JOBS, MAX_RUNNING_JOBS};
use crate::log::{Log, Mark};
use crate::sandbox::Sandbox;
use crate::spawn::{Process, Spawned, spawn};

pub(crate) struct Progress {
    pub(crate) log: Log,
    pub(crate) exit_code: Option<i32>,
    output_closed: bool,
}

pub(crate) struct Job {
    pub(crate) id: String,
    pub(crate) args: RunCommand,
    /// Its input may be commands, and so needs approval too.
    pub(crate) runs_its_input: bool,
    pub(crate) progress: watch::Sender<Progress>,
    pub(crate) read_to: Mutex<Mark>,
    input: Mutex<Option<mpsc::SyncSender<String>>>,
    processes: Mutex<Processes>,
}

struct Processes {
    tree: ProcessTree,
    group: Option<Noted>,
    leftover: Option<(Leftover, Noted)>,
}

impl Job {
    fn watch(id: String, args: RunCommand, runs_its_input: bool, spawned: Spawned) -> Arc<Self> {
        let Spawned { process: Process { id: leader, input, mut output, wait }, lineage, leftover } = spawned;
        let processes = Processes {
            tree: ProcessTree::new(leader, lineage),
            group: Some(Leftover::Group(leader).note()),
            leftover: leftover.map(|leftover| (leftover.clone(), leftover.note())),
        };
        let job = Arc::new(Self {
            id,
            runs_its_input,
            progress: watch::Sender::new(Progress {
                log: Log::new(args.pty),
                exit_code: None,
                output_closed: false,
            }),
            args,
            read_to: Mutex::default(),
            input: Mutex::new(input.map(typist)),
            processes: processes.into(),
        });
        let read = job.clone();
        std::thread::spawn(move || {
            let (mut buffer, mut answer) = ([0; 16 * 1024], String::new());
            while let Ok(length @ 1..) = output.read(&mut buffer) {
                read.progress.send_modify(|progress| answer = progress.log.feed(&buffer[..length]));
                if !answer.is_empty() {
                    drop(read.send(std::mem::take(&mut answer)));
                }
            }
            read.progress.send_modify(|progress| progress.output_closed = true);
            if read.args.pty {
                read.close_input();
            }
        });
        let waited = job.clone();
        std::thread::spawn(move || {
            let code = wait().unwrap_or(-1);
            // Closing a terminal's input types a line break, which would be echoed into the output.
            if !waited.args.pty {
                waited.close_input();
            }
            waited.progress.send_modify(|progress| progress.exit_code = Some(code));
            let mut processes = locked(&waited.processes);
            // A container outlives an engine's client that was killed.
            if let Some((leftover, _)) = processes.leftover.take().filter(|_| code > 128) {
                leftover.remove();
            }
            processes.is_group_gone();
        });
        job
    }

    /// Resolves when the command has exited, even if a grandchild still holds its output open.
    pub(crate) async fn exited(&self) {
        let mut progress = self.progress.subscribe();
        drop(progress.wait_for(|progress| progress.exit_code.is_some()).await);
        let drained = progress.wait_for(|progress| progress.output_closed);
        drop(tokio::time::timeout(Duration::from_millis(200), drained).await);
    }

    pub(crate) fn send(&self, text: String) -> anyhow::Result<()> {
        ensure!(self.progress.borrow().exit_code.is_none(), "{} has ended. See read_output", self.id);
        let input = locked(&self.input).clone();
        let input =
            input.with_context(|| format!("{} takes no input. Start it with pty or background", self.id))?;
        input.try_send(text).ok().with_context(|| format!("{} is not reading its input", self.id))
    }

    pub(crate) fn close_input(&self) {
        locked(&self.input).take();
    }

    pub(crate) async fn stop(self: &Arc<Self>) {
        let job = self.clone();
        let stopped = tokio::task::spawn_blocking(move || {
            let mut processes = locked(&job.processes);
            if let Some((leftover, _)) = processes.leftover.take() {
                leftover.remove();
                // In case the container was only being made then.
                processes.tree.terminate();
                leftover.remove();
            }
            processes.tree.terminate();
            processes.group = None;
        });
        let _ = stopped.await;
        let _ = tokio::time::timeout(Duration::from_secs(1), self.exited()).await;
    }

    pub(crate) async fn ports(&self) -> Vec<u16> {
        // The lock is held only while the job is being ended.
        let Ok(tree) = self.processes.try_lock().map(|processes| processes.tree.clone()) else {
            return Vec::new();
        };
        tokio::task::spawn_blocking(move || tree.ports()).await.unwrap_or_default()
    }

    fn is_finished(&self) -> bool {
        self.progress.borrow().exit_code.is_some()
    }
}

impl Processes {
    fn is_group_gone(&mut self) -> bool {
        self.group.take_if(|_| self.tree.forget_empty_group());
        self.group.is_none()
    }
}

/// A write blocks while the command doesn't read, so it has a thread of its own.
fn typist(mut input: Box<dyn Write + Send>) -> mpsc::SyncSender<String> {
    let (sender, texts) = mpsc::sync_channel::<String>(64);
    std::thread::spawn(move || texts.iter().try_for_each(|text| input.write_all(text.as_bytes())));
    sender
}

#[derive(Default)]
pub(crate) struct Jobs(Mutex<Table>);

#[derive(Default)]
struct Table {
    jobs: Vec<Arc<Job>>,
    /// Jobs that can no longer be read, but which left a process that must still end with the server.
    retired: Vec<Arc<Job>>,
    started: usize,
    closed: bool,
}

impl Jobs {
    /// Blocks.
    pub(crate) fn start(
        &self,
        args: RunCommand,
        runs_its_input: bool,
        folder: &Path,
        sandbox: &dyn Sandbox,
    ) -> anyhow::Result<Arc<Job>> {
        let mut table = locked(&self.0);
        ensure!(!table.closed, "the server is shutting down");
        ensure!(
            table.jobs.iter().filter(|job| !job.is_finished()).count() < MAX_RUNNING_JOBS,
            "{MAX_RUNNING_JOBS} commands are running. End one with stop_command"
        );
        table.retire_old_jobs();
        let spawned = spawn(&args, folder, sandbox)?;
        table.started += 1;
        let job = Job::watch(format!("c{}", table.started), args, runs_its_input, spawned);
        table.jobs.push(job.clone());
        Ok(job)
    }

    pub(crate) fn get(&self, id: &str) -> anyhow::Result<Arc<Job>> {
        let found = locked(&self.0).jobs.iter().find(|job| job.id == id).cloned();
        found.with_context(|| format!("There is no command {id}. See list_commands"))
    }

    pub(crate) fn all(&self) -> Vec<Arc<Job>> {
        locked(&self.0).jobs.clone()
    }

    /// Lets no other command start, so that the last sweep misses none.
    pub(crate) fn close(&self) {
        locked(&self.0).closed = true;
    }
}

impl Table {
    fn retire_old_jobs(&mut self) {
        let (mut kept, mut bytes) = (0, 0);
        for index in (0..self.jobs.len()).rev() {
            if self.jobs[index].is_finished() {
                kept += 1;
                bytes += self.jobs[index].progress.borrow().log.kept().len();
                if kept > MAX_FINISHED_JOBS || bytes > MAX_FINISHED_BYTES {
                    self.retired.push(self.jobs.remove(index));
                }
            }
        }
        self.retired
            .retain(|job| !job.processes.try_lock().is_ok_and(|mut processes| processes.is_group_gone()));
    }
}
