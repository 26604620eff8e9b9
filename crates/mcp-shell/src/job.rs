//! Commands that have been started, with their logs.

use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, ensure};
use frontagent_mcp_kit::platform::ProcessTree;
use frontagent_mcp_kit::shell::RunCommand;
use tokio::sync::watch;

use crate::limits::{MAX_FINISHED_JOBS, MAX_RUNNING_JOBS};
use crate::log::Log;
use crate::spawn::{Spawned, spawn};

#[derive(Default)]
pub(crate) struct Progress {
    pub(crate) log: Log,
    pub(crate) exit_code: Option<i32>,
    output_closed: bool,
}

pub(crate) struct Job {
    pub(crate) id: String,
    pub(crate) progress: watch::Sender<Progress>,
    /// Where the next read of the log starts.
    pub(crate) read_to: AtomicUsize,
    tree: Mutex<ProcessTree>,
}

impl Job {
    fn watch(id: String, Spawned { tree, mut output, wait }: Spawned) -> Arc<Self> {
        let job =
            Arc::new(Self { id, progress: watch::Sender::default(), read_to: 0.into(), tree: tree.into() });
        let progress = job.progress.clone();
        std::thread::spawn(move || {
            let mut buffer = [0; 16 * 1024];
            while let Ok(length @ 1..) = output.read(&mut buffer) {
                progress.send_modify(|progress| progress.log.feed(&buffer[..length]));
            }
            progress.send_modify(|progress| progress.output_closed = true);
        });
        let waited = job.clone();
        std::thread::spawn(move || {
            let code = wait().unwrap_or(-1);
            waited.progress.send_modify(|progress| progress.exit_code = Some(code));
            locked(&waited.tree).forget_empty_group();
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

    pub(crate) async fn stop(self: &Arc<Self>) {
        let job = self.clone();
        let _ = tokio::task::spawn_blocking(move || locked(&job.tree).terminate()).await;
        let _ = tokio::time::timeout(Duration::from_secs(1), self.exited()).await;
    }

    pub(crate) fn ports(&self) -> Vec<u16> {
        // The lock is held only while the job is being ended.
        self.tree.try_lock().map(|tree| tree.ports()).unwrap_or_default()
    }

    fn finished(&self) -> bool {
        let progress = self.progress.borrow();
        progress.exit_code.is_some() && progress.output_closed
    }
}

#[derive(Default)]
pub(crate) struct Jobs(Mutex<Table>);

#[derive(Default)]
struct Table {
    jobs: Vec<Arc<Job>>,
    /// Of jobs whose logs are gone. A daemon that one of them left behind still ends with the server.
    retired: Vec<ProcessTree>,
    started: usize,
    closed: bool,
}

impl Jobs {
    pub(crate) fn start(&self, args: &RunCommand, folder: &Path) -> anyhow::Result<Arc<Job>> {
        let mut table = locked(&self.0);
        ensure!(!table.closed, "the server is shutting down");
        let finished = table.jobs.iter().filter(|job| job.finished()).count();
        ensure!(
            table.jobs.len() - finished < MAX_RUNNING_JOBS,
            "{MAX_RUNNING_JOBS} commands are running. End one with stop_command"
        );
        if finished > MAX_FINISHED_JOBS
            && let Some(oldest) = table.jobs.iter().position(|job| job.finished())
        {
            let tree = locked(&table.jobs.remove(oldest).tree).clone();
            table.retired.extend(tree.if_alive());
        }
        table.started += 1;
        let job = Job::watch(format!("c{}", table.started), spawn(args, folder)?);
        table.jobs.push(job.clone());
        Ok(job)
    }

    pub(crate) fn get(&self, id: &str) -> anyhow::Result<Arc<Job>> {
        let found = locked(&self.0).jobs.iter().find(|job| job.id == id).cloned();
        found.with_context(|| format!("There is no command {id}. Use an id that run_command returned"))
    }

    /// Ends every command, and lets no other start.
    pub(crate) async fn close(&self) {
        let (jobs, retired) = {
            let mut table = locked(&self.0);
            table.closed = true;
            (std::mem::take(&mut table.jobs), std::mem::take(&mut table.retired))
        };
        futures::future::join_all(jobs.iter().map(Job::stop)).await;
        retired.into_iter().for_each(|mut tree| tree.terminate());
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
