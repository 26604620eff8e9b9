//! One function a tool.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, ensure};
use frontagent_mcp_kit::limits::PAGE_BYTES;
use frontagent_mcp_kit::shell::{CommandState, ReadOutput, RunCommand, StopCommand};
use frontagent_mcp_kit::text::tail;
use frontagent_mcp_kit::{Call, Reply};
use regex::{Regex, RegexBuilder};

use crate::job::Job;
use crate::limits::{DEFAULT_TIMEOUT, QUIET_IS_READY};
use crate::{Approval, Shell};

type Outcome = anyhow::Result<Reply<CommandState>>;

pub(crate) async fn run_command(shell: Arc<Shell>, mut args: RunCommand, call: Call) -> Outcome {
    ensure!(!args.command.trim().is_empty(), "command is empty");
    let folder = working_folder(&shell, args.working_directory.as_deref().unwrap_or("."))?;
    let wait_for =
        args.wait_for.as_deref().map(|pattern| RegexBuilder::new(pattern).multi_line(true).build());
    let wait_for = wait_for.transpose().context("waitFor is not a valid regular expression")?;
    args.background |= wait_for.is_some();
    if shell.approval == Approval::Ask {
        let allowed = call.confirm(format!("Run this in {}?\n\n{}", folder.display(), args.command)).await;
        let hint = "The command needs approval. If the client asks before each tool call, start mcp-shell with --approval client";
        ensure!(allowed.context(hint)?, "The user declined this command");
    }

    let job = shell.jobs.start(&args, &folder)?;
    let timeout = args.timeout.map_or(DEFAULT_TIMEOUT, Duration::from_millis);
    let (timed_out, cancelled) = tokio::select! {
        () = job.exited() => (false, false),
        () = ready(&job, wait_for.as_ref()), if args.background => (false, false),
        () = tokio::time::sleep(timeout) => (true, false),
        () = call.cancelled() => (false, true),
    };
    if cancelled || (timed_out && !args.background) {
        job.stop().await;
    }
    let state = CommandState { timed_out, ..head_and_tail(&job) };
    let failed =
        if state.running { timed_out && wait_for.is_some() } else { timed_out || state.exit_code != Some(0) };
    Ok(reply(&job, state).failed_if(failed))
}

pub(crate) async fn read_output(shell: Arc<Shell>, args: ReadOutput, _: Call) -> Outcome {
    let job = shell.jobs.get(&args.id)?;
    Ok(reply(&job, page(&job, args.offset, PAGE_BYTES)))
}

pub(crate) async fn stop_command(shell: Arc<Shell>, args: StopCommand, _: Call) -> Outcome {
    let job = shell.jobs.get(&args.id)?;
    job.stop().await;
    Ok(reply(&job, head_and_tail(&job)))
}

fn working_folder(shell: &Shell, given: &str) -> anyhow::Result<PathBuf> {
    let folder = shell.root.join(given).canonicalize().ok().filter(|folder| folder.is_dir());
    let folder = folder.with_context(|| format!("workingDirectory {given} is not an existing folder"))?;
    ensure!(folder.starts_with(&shell.root), "workingDirectory {given} is outside {}", shell.root.display());
    Ok(folder)
}

/// Resolves when a background command's output says that it has started.
async fn ready(job: &Job, wait_for: Option<&Regex>) {
    let mut progress = job.progress.subscribe();
    let mut searched = 0;
    loop {
        {
            let log = &progress.borrow_and_update().log;
            let is_ready = match wait_for {
                Some(pattern) => pattern.is_match(&log.page(searched, usize::MAX).0),
                None => log.url().is_some(),
            };
            if is_ready {
                return;
            }
            searched = log.finished_len();
        }
        if tokio::time::timeout(QUIET_IS_READY, progress.changed()).await.is_err() && wait_for.is_none() {
            return;
        }
    }
}

fn page(job: &Job, offset: Option<usize>, max_bytes: usize) -> CommandState {
    let progress = job.progress.borrow();
    let (output, next_offset) =
        progress.log.page(offset.unwrap_or(job.read_to.load(Ordering::Relaxed)), max_bytes);
    job.read_to.store(next_offset.unwrap_or(progress.log.finished_len()), Ordering::Relaxed);
    let (exit_code, url) = (progress.exit_code, progress.log.url());
    CommandState {
        id: job.id.clone(),
        running: exit_code.is_none(),
        exit_code,
        timed_out: false,
        output,
        url,
        ports: Vec::new(),
        next_offset,
    }
}

/// What hasn't been read, less its middle if it is long: the error is usually at one end.
fn head_and_tail(job: &Job) -> CommandState {
    let start = page(job, None, PAGE_BYTES / 4);
    let Some(gap) = start.next_offset else { return start };
    let room = PAGE_BYTES - start.output.len();
    let resume = job.progress.borrow().log.finished_len().saturating_sub(room).max(gap);
    let end = page(job, Some(resume), usize::MAX);
    if resume == gap && end.output.len() <= room {
        return CommandState { output: start.output + &end.output, ..end };
    }
    let output = format!("{}\n[…]\n{}", start.output, tail(&end.output, room));
    CommandState { output, next_offset: Some(gap), ..end }
}

fn reply(job: &Job, mut state: CommandState) -> Reply<CommandState> {
    if state.running && state.url.is_none() {
        state.ports = job.ports();
    }
    let mut status = vec![match (state.exit_code, state.timed_out) {
        (None, false) => format!("running as id {}", state.id),
        (None, true) => format!("not ready in time; still running as id {}", state.id),
        (Some(_), true) => "timed out and was ended; raise timeout, or use background".to_owned(),
        (Some(code), false) => format!("exit code {code}"),
    }];
    status.extend(state.url.as_ref().filter(|_| state.running).map(|url| format!("serving {url}")));
    status.extend(state.ports.iter().map(|port| format!("listening on port {port}")));
    status.extend(
        state.next_offset.map(|at| format!("read the rest with read_output id {} offset {at}", state.id)),
    );
    let text = format!("{}\n[{}]", state.output.trim_end_matches('\n'), status.join("; "));
    Reply::new(text.trim_start_matches('\n'), state)
}
