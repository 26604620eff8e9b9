//! What the tools that edit share. A call is linted, gated, journalled and undone as a plan's step is.

use frontagent_agent::{Call, Output, ToolError, ToolResult};
use frontagent_mcp_kit::file::holds_secrets;
use frontagent_text::{unified_diff, without_bom};
use frontagent_workspace::{ProjectPath, is_test_file};
use serde_json::{Value, json};

use super::toolbox::{Access, Toolbox, step_of};
use crate::execute::{self, FileJob, write_file};
use crate::lint::{Work, lint_call};
use crate::log::Note;
use crate::{Error, Step};

/// A file that the model may change, with its text now.
pub(super) struct OpenFile {
    pub(super) path: ProjectPath,
    pub(super) base: Option<String>,
}

pub(super) async fn open(toolbox: &Toolbox, given: &str) -> Result<OpenFile, ToolError> {
    toolbox.gathered().has_tried_to_edit = true;
    let path = writable(toolbox, given)?;
    if toolbox.access != Access::Draft(path.clone()) {
        toolbox.begin_change().await?;
    }
    // A writer's next edit goes on from its last, which is not on the disk yet.
    let draft = toolbox.gathered().draft.clone();
    let base = match draft {
        Some(draft) => Some(draft),
        None => toolbox.context.workspace.read(&path).map_err(Error::from)?,
    };
    if base.is_some() && holds_secrets(path.as_str()) {
        return Err(format!("{path} holds secrets, which no model may read").into());
    }
    Ok(OpenFile { path, base })
}

fn writable(toolbox: &Toolbox, given: &str) -> Result<ProjectPath, String> {
    let project = toolbox.context.project();
    let path = project.path(given)?;
    if let Some(why) = project.protection(path.as_str()) {
        return Err(why);
    }
    if toolbox.access == Access::EditTests && !is_test_file(path.as_str()) {
        return Err(format!(
            "{path} is no test, and you write only tests: *.test.*, *.spec.* or files under test/"
        ));
    }
    match toolbox.heal.as_ref().and_then(|heal| heal.objection_to_file(path.as_str())) {
        Some(why) => Err(why),
        None => Ok(path),
    }
}

/// `text` is the whole new file, with stand-ins for its secrets. The result says so if the gate wrote another.
pub(super) async fn write(toolbox: &Toolbox, call: &Call<'_>, file: OpenFile, text: &str) -> ToolResult {
    let context = &*toolbox.context;
    let OpenFile { path, base } = file;
    let content =
        context.secrets().restore(text, &[base.as_deref().unwrap_or_default(), &context.options.task])?;
    if !toolbox.may_edit() {
        toolbox.seen().note_whole(path.as_str(), &content);
        let mut gathered = toolbox.gathered();
        gathered.is_draft_sent_whole |= call.name == "create_file";
        gathered.draft = Some(content);
        return Ok(Output::ending("Received."));
    }
    let params = json!({ "path": path.as_str(), "content": content, "overwrite": base.is_some() });
    let step = Step { action: "create_file".to_owned(), ..step_of(call, params) };
    let plan = lint_call(context, step).await?;
    for file in plan.files() {
        let is_early_test = toolbox.access == Access::EditTests;
        let job = FileJob { is_early_test, heal: toolbox.heal.as_deref(), ..FileJob::alone(file, &plan) };
        write_file(context, &job, None).await?;
    }
    toolbox.gathered().done.extend(plan.work);

    let written = context.workspace.read(&path).map_err(Error::from)?.unwrap_or_default();
    if base.is_none_or(|base| toolbox.seen().knows(path.as_str(), &base)) {
        toolbox.seen().note_whole(path.as_str(), &written);
    }
    let [given_words, written_words] = [&content, &written].map(|text| without_bom(text).split_whitespace());
    if given_words.eq(written_words) {
        return Ok(format!("Wrote {path}.").into());
    }
    Ok(format!("Wrote {path}, with these faults mended:\n{}", unified_diff(&content, &written, 0)).into())
}

/// Moves or deletes. `paths` are those that `params` names.
pub(super) async fn relocate(
    toolbox: &Toolbox,
    call: &Call<'_>,
    paths: &[&str],
    params: Value,
) -> ToolResult {
    toolbox.gathered().has_tried_to_edit = true;
    for path in paths {
        writable(toolbox, path)?;
    }
    toolbox.begin_change().await?;
    let context = &*toolbox.context;
    let plan = lint_call(context, step_of(call, params)).await?;
    execute::relocate(context, &plan.plan.steps[0], &plan.work[0]).await?;
    if let Work::Move { from, to, .. } = &plan.work[0] {
        context.log.note(Note::Moved { from: from.to_string(), to: to.to_string() })?;
    }
    toolbox.gathered().done.extend(plan.work);
    Ok("Done.".into())
}
