//! The first prompt of a run.

use std::sync::Arc;

use frontagent_llm::{Message, TokenBudget};
use frontagent_mcp_kit::file::is_lockfile;
use frontagent_verify::steps::local_path;

use super::transcript::Transcript;
use crate::context::Context;
use crate::limits::{MAX_PROJECT_TOKENS, MAX_SHOWN_FILES, PROJECT_SHARE, SECTION_SHARE};
use crate::prompt::ranking::{self, RankedFile};
use crate::prompt::text::{page, paragraphs};
use crate::prompt::{knowledge, overview, skills};
use crate::tools::{self, EDITING, SeenFiles};
use crate::{Error, TaskType};

/// Of the files that the task doesn't name, so many are shown whole. The model reads any others that it needs.
const UNNAMED_FILES_OF_FEW: usize = 16;
/// In a large project, the files further down seldom bear on the task.
const UNNAMED_FILES_OF_MANY: usize = 6;

pub(super) async fn open(
    context: Arc<Context>,
    images: Vec<String>,
    is_new_project: bool,
) -> Result<Transcript, Error> {
    let is_question = context.options.task_type == Some(TaskType::Query);
    let is_for_changes =
        |name: &str| EDITING.contains(&name) || ["submit_plan", "stop_command"].contains(&name);
    let tools =
        tools::offered(&context, |name| name != "hand_over" && !(is_question && is_for_changes(name)))
            .await?;
    let files = ranking::rank(&context, &context.options.task, &given_files(&context));
    let mut transcript = Transcript {
        instructions: overview::instructions(&context, include_str!("run.md"), &files),
        context: context.clone(),
        tools,
        messages: Vec::new(),
        seen: SeenFiles::default(),
        shown_diffs: Vec::new(),
    };

    let mut parts = vec![
        skills::in_use(&context, true),
        knowledge::section(&knowledge::passages(&context), context.budget(SECTION_SHARE)),
    ];
    parts.extend(project_files(&mut transcript, &files, is_question));
    if is_new_project {
        parts.push(include_str!("new-project.md").to_owned());
    }
    parts.push(task(&context, &files));
    transcript.messages.push(Message::from_user(paragraphs(parts), images));
    Ok(transcript)
}

/// Returns those of `--files`, and those of a plan that is settled already.
fn given_files(context: &Context) -> Vec<String> {
    let mut files = context.options.files.clone();
    let progress = context.log.progress();
    for plan in context.options.plan.iter().chain(&progress.plan) {
        files.extend(plan.steps.iter().filter_map(|step| step.text("path")).map(str::to_owned));
    }
    files
}

/// Returns the list of the files, and then the text of those that matter most.
fn project_files(transcript: &mut Transcript, files: &[RankedFile], is_question: bool) -> Vec<String> {
    let context = transcript.context.clone();
    let mut budget = TokenBudget::new((context.context_tokens() / PROJECT_SHARE).min(MAX_PROJECT_TOKENS));
    let mut for_map = budget.share(2);
    let mut parts = vec![ranking::map(files, &mut for_map)];
    budget.regain(for_map);

    let readable = || files.iter().filter(|file| !file.is_asset && !is_lockfile(&file.path));
    let named = readable().filter(|file| file.is_named);
    let others =
        readable().filter(|file| !file.is_named && context.project().protection(&file.path).is_none());
    let most = if files.len() > MAX_SHOWN_FILES { UNNAMED_FILES_OF_MANY } else { UNNAMED_FILES_OF_FEW };
    let paths = named.chain(others.take(most)).take(MAX_SHOWN_FILES).map(|file| file.path.clone());
    if !is_question {
        parts.extend(transcript.show_files(paths, &mut budget));
        return parts;
    }
    // An answer names lines, so it needs their numbers.
    for path in paths {
        let Some(text) = context.project().read_for_prompt(&path) else { continue };
        let numbered = page(&path, &text, 1, &mut context.budget(PROJECT_SHARE)).text;
        if budget.admit(&numbered) {
            parts.push(numbered);
        }
    }
    parts
}

fn task(context: &Context, files: &[RankedFile]) -> String {
    let options = &context.options;
    let mut text = String::new();
    if options.plan.is_none() {
        text = context.host.skills.guidance_for(&options.as_task(), options.task_type.is_some());
    }
    text += &format!("\n\nTask: {}", options.task);
    if let Some(url) = &options.url {
        text += &format!("\nIt is about the page {}", local_path(url));
    }
    for file in files.iter().filter(|file| file.is_named && !file.importers.is_empty()).take(4) {
        text += &format!("\n{} is imported by {}", file.path, file.importers.join(", "));
    }
    if !options.features.is_empty() {
        text += &format!("\n\n{}{}", include_str!("features.md"), serde_json::json!(options.features));
    }
    text.trim_start().to_owned()
}
