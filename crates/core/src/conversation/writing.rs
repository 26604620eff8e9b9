//! Writing one file of the plan, in a fork of the conversation.

use frontagent_agent::Stop;
use frontagent_llm::{Message, Request};

use super::transcript::Transcript;
use crate::Error;
use crate::execute::{Draft, FileJob, Try};
use crate::limits::SECTION_SHARE;
use crate::prompt::guidance::notes_for;
use crate::prompt::text::{fenced, paragraphs};
use crate::tools::Access;

/// `fork` is empty at the first request for a file, and then holds the conversation and all said about that file.
pub(super) async fn draft(
    transcript: &Transcript,
    job: &FileJob<'_>,
    attempt: Try<'_>,
    fork: &mut Vec<Message>,
) -> Result<Draft, Error> {
    let path = &job.file.path;
    let mut parts = Vec::new();
    let is_first = fork.is_empty();
    if is_first {
        fork.clone_from(&transcript.messages);
        parts.extend(surroundings(transcript, job));
    }
    if let Some(base) = attempt.base {
        let block = format!("This is {}", fenced(path.as_str(), base));
        let is_in_fork = fork.iter().any(|message| message.text().contains(&block));
        if !is_in_fork && !transcript.seen.knows(path.as_str(), base) {
            parts.push(block);
        }
    }
    if is_first {
        parts.push(orders(job, attempt.base.is_some()));
    }
    if let Some(refused) = attempt.refused {
        // The plan itself held this text, so the model hasn't seen it.
        if is_first && let Some(text) = &refused.text {
            parts.push(format!("The plan had this for {}", fenced(path.as_str(), text)));
        }
        parts.push(format!(
            "That was refused, and nothing was written:\n{}\nMend it, and send {path} again.",
            refused.objections()
        ));
    }
    fork.push(Message::User(paragraphs(parts)));

    let purpose = if attempt.refused.is_some() { "repair" } else { "code" };
    let toolbox = transcript.toolbox(purpose, Access::Draft(path.clone()));
    if let Some(base) = attempt.base {
        toolbox.seen().note_whole(path.as_str(), base);
    }
    let request =
        Request { step: Some(job.file.step_id.clone()), attempt: attempt.number, ..transcript.request() };
    let stop = toolbox.converse(&transcript.tools, request, fork, &|_| {}).await?;
    let gathered = std::mem::take(&mut *toolbox.gathered());
    match (stop, gathered.draft) {
        (Stop::Blocked(why), _) => Err(Error::Stopped(why)),
        (Stop::Stuck(how), _) => Ok(Err(format!("no file came, as {how}"))),
        (_, Some(text)) if gathered.is_draft_sent_whole => Ok(job.accept_whole(attempt.base, text)),
        (_, Some(text)) => Ok(Ok(text)),
        (Stop::Answered(reply), None) => {
            let earlier = attempt.refused.and_then(|refused| refused.text.as_deref());
            Ok(job.read_reply(&transcript.context, &reply, attempt.base, earlier))
        }
        (Stop::Ended, None) => Ok(Err("no file came".to_owned())),
    }
}

/// Returns what this writer needs and the conversation may lack: notes, earlier steps' results, and signatures.
fn surroundings(transcript: &Transcript, job: &FileJob) -> Vec<String> {
    let context = &transcript.context;
    let path = job.file.path.as_str();
    let mut budget = context.budget(SECTION_SHARE);
    let mut parts = notes_for(context.project(), path);

    let guard = context.workspace.guard();
    let mut related = guard.outline(path).imports;
    for file in job.heal.iter().flat_map(|heal| &heal.diffs).filter(|file| related.contains(&file.path)) {
        parts.extend(transcript.unseen_diff(file));
    }
    related.extend(
        job.plan.files().filter(|other| !other.exports.is_empty()).map(|other| other.path.to_string()),
    );
    related.extend(job.must_use().iter().map(|other| other.path.to_string()));
    related.sort();
    related.dedup();
    for other in related.iter().filter(|other| *other != path) {
        let Some(text) = context.project().read_for_prompt(other) else { continue };
        let signatures = guard.signatures(other);
        if !transcript.seen.knows(other, &text) && !signatures.is_empty() {
            parts.push(format!("Signatures in {}", fenced(other, &signatures)));
        }
    }
    parts.retain(|part| budget.admit(part));
    for input in &job.inputs {
        parts.push(context.budget(SECTION_SHARE * job.inputs.len()).cut(input));
    }
    parts
}

fn orders(job: &FileJob, exists: bool) -> String {
    let mut orders =
        vec!["You write one file of the plan. Others write the rest, so count on their steps.".to_owned()];
    orders.extend(job.orders(exists));
    for other in job.must_use() {
        orders.push(format!("Import what you need from {} and use it.", other.path));
    }
    orders.push(include_str!("write.md").to_owned());
    orders.join("\n")
}
