//! Healing, in the same conversation and now with the tools that edit.

use std::sync::Arc;

use frontagent_agent::Stop;
use frontagent_llm::Message;
use frontagent_mcp_kit::file::is_lockfile;
use frontagent_text::shorten;

use super::planning::{ensure_attempts_left, words_unless_plan};
use super::transcript::Transcript;
use crate::coder::Fix;
use crate::failure::{Failure, HealBrief};
use crate::limits::FAILURE_SHARE;
use crate::prompt::guidance::notes_for;
use crate::prompt::text::paragraphs;
use crate::submission::nothing_to_fix;
use crate::tools::Access;
use crate::{Error, prompt};

const PURPOSE: &str = "heal";

pub(super) async fn fix(
    transcript: &mut Transcript,
    brief: Arc<HealBrief>,
    failure: &Failure,
) -> Result<Fix, Error> {
    let report = report(transcript, &brief, failure);
    transcript.messages.push(report);
    let toolbox = transcript.toolbox(PURPOSE, Access::Edit).for_heal(brief.clone());
    loop {
        let stop = transcript.converse(&toolbox).await?;
        let words = match &stop {
            Stop::Answered(text) => words_unless_plan(transcript, &toolbox, text.clone()).await?,
            Stop::Stuck(how) => Some(format!("the model was stopped: {how}")),
            Stop::Ended | Stop::Blocked(_) => None,
        };
        let submission = toolbox.gathered().submission.take();
        if submission.is_none() && words.is_none() {
            ensure_attempts_left(&toolbox)?;
            continue;
        }
        let words = words.unwrap_or_default();
        let done = std::mem::take(&mut toolbox.gathered().done);
        let diffs = transcript.context.workspace.changes().await?.diffs;
        if submission.is_none() && done.is_empty() && !brief.is_outdated_by(&diffs) {
            return Err(if matches!(stop, Stop::Stuck(_)) {
                Error::Failed(words)
            } else {
                nothing_to_fix(&words)
            });
        }
        return Ok(Fix {
            done,
            summary: shorten(words.trim().lines().next().unwrap_or_default(), 200),
            submission,
        });
    }
}

/// The writers' replies stayed in their forks, so the model is shown what they wrote before what fails.
fn report(transcript: &mut Transcript, brief: &HealBrief, failure: &Failure) -> Message {
    let context = transcript.context.clone();
    let mut budget = context.budget(FAILURE_SHARE);
    let mut for_files = budget.share(2);
    let mut parts = Vec::new();
    for file in &brief.diffs {
        if let Some(block) = transcript.unseen_diff(file)
            && for_files.admit(&block)
        {
            parts.push(block);
            transcript.shown_diffs.push(file.diff.clone());
        }
    }
    let suspects: Vec<_> = brief.suspects().into_iter().filter(|path| !is_lockfile(path)).collect();
    for note in suspects.iter().flat_map(|path| notes_for(context.project(), path)) {
        if !parts.contains(&note) && for_files.admit(&note) {
            parts.push(note);
        }
    }
    parts.extend(transcript.show_files(suspects, &mut for_files));
    budget.regain(for_files);

    let (details, images) = prompt::failure::describe(&context, failure, PURPOSE, budget);
    parts.push(details);
    if !failure.steps.is_empty() {
        parts.push(format!(
            "The failed steps ({}) are tried again after your fix, unless it does their work or \"replaces\" names them.\nStill to run:\n{}",
            failure.steps.join(", "),
            brief.waiting.join("\n")
        ));
    }
    let last_error =
        context.log.progress().attempts.iter().rev().nth(1).and_then(|earlier| earlier.error.clone());
    parts.extend(last_error.map(|error| format!("Your last fix could not be carried out: {error}")));
    parts.extend(brief.warning.map(str::to_owned));
    parts.push(include_str!("heal.md").to_owned());
    Message::from_user(paragraphs(parts), images)
}
