//! When a running command is worth returning to its caller.

use std::time::Duration;

use anyhow::Context;
use regex::{Regex, RegexBuilder};
use tokio::time::Instant;

use crate::job::Job;
use crate::limits::{QUIET_IS_PROMPT, QUIET_IS_READY, QUIET_SERVER_IS_READY};
use crate::log::Log;

const SERVER_WORDS: &str =
    "astro dev http-server next ng nuxi nuxt parcel preview serve start storybook vite webpack";

pub(crate) fn pattern(wait_for: Option<&str>) -> anyhow::Result<Option<Regex>> {
    let built =
        wait_for.filter(|text| !text.is_empty()).map(|text| RegexBuilder::new(text).multi_line(true).build());
    built.transpose().context("waitFor is not a valid regular expression")
}

/// Resolves when the log matches, from `offset` on.
pub(crate) async fn matched(job: &Job, pattern: &Regex, mut offset: usize) {
    // A match may span lines that arrive apart.
    const OVERLAP: usize = 2_000;
    let mut progress = job.progress.subscribe();
    let is_there = progress.wait_for(|progress| {
        let (text, _) = progress.log.page(offset, usize::MAX);
        let passed = text.floor_char_boundary(progress.log.kept().end.saturating_sub(offset + OVERLAP));
        offset += text[..passed].rfind('\n').map_or(0, |at| at + 1);
        pattern.is_match(&text)
    });
    drop(is_there.await);
}

/// Resolves when a command that was started with no `waitFor` has something to say, or never.
pub(crate) async fn started(job: &Job) {
    let at_prompt = |log: &Log, quiet| job.args.pty && log.is_at_prompt() && quiet >= QUIET_IS_PROMPT;
    if !job.args.background {
        // In a terminal, a server's address is as far as it will get.
        return until(job, |log, quiet| {
            at_prompt(log, quiet) || job.args.pty && log.url().is_some() && quiet >= QUIET_IS_READY
        })
        .await;
    }
    let mut words = job.args.command.split(|c: char| !c.is_alphanumeric() && c != '-');
    let is_server = words.any(|word| SERVER_WORDS.split(' ').any(|known| known == word));
    let mut patience = QUIET_IS_READY;
    loop {
        until(job, |log, quiet| log.url().is_some() || at_prompt(log, quiet) || quiet >= patience).await;
        let is_told =
            { job.progress.borrow().log.url().is_some() || at_prompt(&job.progress.borrow().log, patience) };
        if is_told || !is_server || patience >= QUIET_SERVER_IS_READY || !job.ports().await.is_empty() {
            return;
        }
        patience = (patience * 2).min(QUIET_SERVER_IS_READY);
    }
}

/// Resolves when a command has answered its input.
pub(crate) async fn answered(job: &Job) {
    until(job, |log, quiet| quiet >= if log.is_at_prompt() { QUIET_IS_PROMPT / 2 } else { QUIET_IS_PROMPT })
        .await;
}

/// `holds` gets the log, and how long it has been as it is.
async fn until(job: &Job, holds: impl Fn(&Log, Duration) -> bool) {
    let (mut progress, mut changed_at) = (job.progress.subscribe(), Instant::now());
    while !holds(&progress.borrow_and_update().log, changed_at.elapsed()) {
        if tokio::time::timeout(Duration::from_millis(50), progress.changed()).await.is_ok() {
            changed_at = Instant::now();
        }
    }
}
