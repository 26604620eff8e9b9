//! One function a tool.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use frontagent_mcp_kit::shell::{
    CommandState, CommandSummary, Commands, ListCommands, ReadOutput, RunCommand, StopCommand, WriteInput,
};
use frontagent_mcp_kit::{Call, Outcome, Reply};
use frontagent_text::shorten;
use regex::Regex;

use crate::job::Job;
use crate::limits::{DEFAULT_TIMEOUT, MAX_COMMAND_BYTES, MAX_INPUT_WAIT};
use crate::report::reply;
use crate::{Shell, keys, wait};

#[derive(PartialEq)]
enum Ended {
    Exit,
    Ready,
    Timeout,
    Cancel,
}

pub(crate) async fn run_command(
    shell: Arc<Shell>,
    mut args: RunCommand,
    call: Call,
) -> Outcome<CommandState> {
    ensure!(!args.command.trim().is_empty(), "command is empty");
    ensure!(
        args.command.len() <= MAX_COMMAND_BYTES,
        "command is over {MAX_COMMAND_BYTES} bytes. Put its data in a file"
    );
    let folder = working_folder(&shell, args.working_directory.as_deref().unwrap_or("."))?;
    let wait_for = wait::pattern(args.wait_for.as_deref())?;
    args.background |= wait_for.is_some();
    let runs_its_input = shell.approve(&args.command, &folder, &call).await?;
    ensure!(!call.is_cancelled(), "cancelled");

    let starter = shell.clone();
    let start = move || starter.jobs.start(args, runs_its_input, &folder, &*starter.sandbox);
    let job = tokio::task::spawn_blocking(start).await??;
    let ready = async {
        match &wait_for {
            Some(pattern) => wait::matched(&job, pattern, 0).await,
            None if job.args.background || job.args.pty => wait::started(&job).await,
            None => std::future::pending().await,
        }
    };
    let ended =
        attend(&job, &call, job.args.timeout.map_or(DEFAULT_TIMEOUT, Duration::from_millis), ready).await;
    let timed_out = ended == Ended::Timeout;
    if ended == Ended::Cancel || timed_out && !job.args.background {
        job.stop().await;
    }
    let notice = shell.sandbox.notice().filter(|_| job.id == "c1");
    let state = CommandState { timed_out, notice: notice.clone(), ..job.head_and_tail() };
    let failed =
        if state.running { timed_out && wait_for.is_some() } else { timed_out || state.exit_code != Some(0) };
    Ok(reply(&shell, &job, state).await.failed_if(failed).after(notice))
}

pub(crate) async fn read_output(shell: Arc<Shell>, args: ReadOutput, call: Call) -> Outcome<CommandState> {
    let (job, wait_for) = (shell.jobs.get(&args.id)?, wait::pattern(args.wait_for.as_deref())?);
    let start = || args.offset.unwrap_or_else(|| job.unread());
    let mut timed_out = false;
    if let Some(timeout) =
        args.timeout.map(Duration::from_millis).or(wait_for.as_ref().map(|_| DEFAULT_TIMEOUT))
    {
        let ended = attend(&job, &call, timeout, matched_or_never(&job, wait_for.as_ref(), start())).await;
        ensure!(ended != Ended::Cancel, "cancelled");
        timed_out = ended == Ended::Timeout && wait_for.is_some();
    }
    let page = job.page(start());
    Ok(reply(&shell, &job, CommandState { timed_out: timed_out && page.running, ..page }).await)
}

pub(crate) async fn write_input(shell: Arc<Shell>, args: WriteInput, call: Call) -> Outcome<CommandState> {
    let job = shell.jobs.get(&args.id)?;
    let application_keys = job.progress.borrow().log.wants_application_keys();
    let keys = args.keys.iter().map(|key| keys::sequence(key, application_keys));
    let mut texts = keys.collect::<anyhow::Result<Vec<_>>>()?;
    if !args.text.is_empty() {
        ensure!(
            args.text.len() <= MAX_COMMAND_BYTES,
            "text is over {MAX_COMMAND_BYTES} bytes. Put it in a file"
        );
        texts.insert(0, args.text);
    }
    ensure!(!texts.is_empty(), "Give text or keys");
    if job.runs_its_input {
        // A part of a line can't be judged, and keys could edit it into another.
        let line = texts.concat();
        let is_whole = line.ends_with('\n') && !line.contains(|c: char| c.is_control() && c != '\n');
        if ![keys::INTERRUPT, keys::END_OF_INPUT].contains(&line.as_str()) {
            ensure!(is_whole, "{} may run its input as commands. Send whole lines of plain text", job.id);
            shell.approve(&line, &shell.root, &call).await?;
        }
    }
    for text in texts {
        match (job.args.pty, text.as_str()) {
            // Menus know Enter only as a carriage return.
            (true, _) => job.send(text.replace("\r\n", "\r").replace('\n', "\r"))?,
            (false, keys::END_OF_INPUT) => job.close_input(),
            (false, keys::INTERRUPT) => job.stop().await,
            (false, _) => job.send(text)?,
        }
    }
    attend(&job, &call, MAX_INPUT_WAIT, wait::answered(&job)).await;
    Ok(reply(&shell, &job, job.head_and_tail()).await)
}

pub(crate) async fn stop_command(shell: Arc<Shell>, args: StopCommand, _: Call) -> Outcome<CommandState> {
    let job = shell.jobs.get(&args.id)?;
    let was_running = job.progress.borrow().exit_code.is_none();
    job.stop().await;
    Ok(reply(&shell, &job, job.head_and_tail()).await.after(was_running.then(|| "Stopped.".to_owned())))
}

pub(crate) async fn list_commands(shell: Arc<Shell>, _: ListCommands, _: Call) -> Outcome<Commands> {
    let summary = |job: Arc<Job>| {
        let progress = job.progress.borrow();
        let (exit_code, url) =
            (progress.exit_code, progress.log.url().filter(|_| progress.exit_code.is_none()));
        let command = shorten(&job.args.command, 200);
        CommandSummary { id: job.id.clone(), command, running: exit_code.is_none(), exit_code, url }
    };
    let commands: Vec<_> = shell.jobs.all().into_iter().map(summary).collect();
    let line = |CommandSummary { id, command, exit_code, url, .. }: &CommandSummary| {
        let running = || url.as_ref().map_or("running".to_owned(), |url| format!("serving {url}"));
        let state = exit_code.map_or_else(running, |code| format!("exit code {code}"));
        format!("{id} [{state}] {}\n", command.replace('\n', " "))
    };
    let text =
        if commands.is_empty() { "No commands.".to_owned() } else { commands.iter().map(line).collect() };
    Ok(Reply::new(text, Commands { commands }))
}

/// Waits on a job, with its last line as the call's progress.
async fn attend(job: &Arc<Job>, call: &Call, timeout: Duration, ready: impl Future<Output = ()>) -> Ended {
    let progress = job.progress.subscribe();
    call.show_status(move || progress.borrow().log.last_line());
    tokio::select! {
        biased;
        () = call.cancelled() => Ended::Cancel,
        () = job.exited() => Ended::Exit,
        () = ready => Ended::Ready,
        () = tokio::time::sleep(timeout) => Ended::Timeout,
    }
}

async fn matched_or_never(job: &Job, pattern: Option<&Regex>, offset: usize) {
    match pattern {
        Some(pattern) => wait::matched(job, pattern, offset).await,
        None => std::future::pending().await,
    }
}

fn working_folder(shell: &Shell, given: &str) -> anyhow::Result<PathBuf> {
    let folder = shell.root.join(given).canonicalize().ok().filter(|folder| folder.is_dir());
    let folder = folder.with_context(|| format!("workingDirectory {given} is not an existing folder"))?;
    ensure!(folder.starts_with(&shell.root), "workingDirectory {given} is outside {}", shell.root.display());
    Ok(folder)
}
