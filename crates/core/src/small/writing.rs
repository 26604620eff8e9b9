//! Asking a small model for one file.

use std::path::Path;

use frontagent_guard::Guard;
use frontagent_llm::{Ask, Message, Request, TokenBudget};

use super::basics::{Basics, project_budget, section_budget, spelled_out};
use crate::Error;
use crate::context::Context;
use crate::execute::{Draft, FileJob, Try};
use crate::limits::WHOLE_FILE_BYTES;
use crate::lint::FileWork;
use crate::prompt::text::{code_block, fenced, paragraphs};
use crate::prompt::{guidance, knowledge, skills};

pub(super) async fn draft(basics: &Basics, job: &FileJob<'_>, attempt: Try<'_>) -> Result<Draft, Error> {
    let context = &*basics.context;
    let path = job.file.path.as_str();
    let mut order = order(context, job, attempt.base);
    let mut follow_up = Vec::new();
    let mut shown = None;
    if let Some(refused) = attempt.refused {
        let objections = refused.objections();
        match refused.text.as_deref() {
            Some(text) if !refused.is_repeated && text.len() <= WHOLE_FILE_BYTES => {
                shown = Some(text);
                follow_up.push(Message::Assistant(code_block(path, text)));
                follow_up.push(Message::User(format!(
                    "That was refused:\n{objections}\nFix this, and send the whole of {path} again."
                )));
            }
            // Shown the same mistake twice, it copies it. It then starts afresh, with only the warning.
            _ => {
                order += &format!(
                    "\n\nAn earlier reply was refused, and none of it was kept. Avoid its mistakes:\n{objections}"
                )
            }
        }
    }
    let mut messages =
        vec![Message::System(instructions(context)), Message::from_user(order, basics.images.clone())];
    messages.extend(follow_up);
    let request = Request {
        purpose: if attempt.refused.is_some() { "repair" } else { "code" },
        step: Some(job.file.step_id.clone()),
        attempt: attempt.number,
        messages,
        ..Request::default()
    };
    let reply = context.model()?.ask(request).await?;
    if reply.cut_off {
        return Ok(Err("the reply was cut off by the token limit; keep it shorter".to_owned()));
    }
    Ok(job.read_reply(context, &reply.text, attempt.base, shown))
}

fn instructions(context: &Context) -> String {
    paragraphs([
        format!("{}{}", include_str!("coder.md"), context.workspace.scan().description()),
        guidance::rules(context, section_budget(context)),
        // Half a skill would only confuse it.
        skills::in_use(context, false),
        knowledge::section(&knowledge::passages(context), section_budget(context)),
    ])
}

fn order(context: &Context, job: &FileJob, base: Option<&str>) -> String {
    let path = job.file.path.as_str();
    let mut budget = project_budget(context);
    let mut parts = match base {
        Some(text) => vec![format!("This is {}", fenced(path, text))],
        None => models_for_new_file(context, path, &mut budget),
    };
    parts.push(format!("The task: {}", context.options.task));
    if let Some(heal) = job.heal {
        parts.push(format!("It was done, but now this fails:\n{}", heal.attempt.failure()));
        parts.extend(heal.warning.map(str::to_owned));
    }

    let mut orders = job.orders(base.is_some());
    for other in job.must_use() {
        orders.extend(import_orders(&context.workspace.guard(), path, other, &mut budget));
    }
    match base {
        Some(text) if text.len() <= WHOLE_FILE_BYTES => {
            orders.push("Keep everything else as it is.".to_owned())
        }
        Some(_) => orders.push(include_str!("edits.md").to_owned()),
        None => {}
    }
    parts.push(orders.join("\n"));
    paragraphs(parts)
}

/// Code that is to move must be seen. Otherwise it gets a sample, as it follows an example far better than a rule.
fn models_for_new_file(context: &Context, path: &str, budget: &mut TokenBudget) -> Vec<String> {
    let mut parts = Vec::new();
    for other in spelled_out(context).existing {
        if let Some(block) = context.project().read_for_prompt(other).map(|text| fenced(other, &text))
            && budget.admit(&block)
        {
            parts.push(block);
        }
    }
    if parts.is_empty()
        && let Some(sample) = style_sample(context, Path::new(path))
        && budget.admit(&sample)
    {
        parts.push(format!("Another file, to show the project's style:\n{}", code_block(path, &sample)));
    }
    parts
}

/// Returns a short file of the same kind, from the same folder if there is one.
fn style_sample(context: &Context, path: &Path) -> Option<String> {
    let guard = context.workspace.guard();
    let mut candidates = Vec::new();
    for name in guard.files() {
        let other = Path::new(name);
        if other == path || other.extension() != path.extension() {
            continue;
        }
        let Ok(file) = context.project().root.join(other).metadata() else { continue };
        // What the sample imports, the model would import too.
        let outline = guard.outline(name);
        let is_elsewhere = other.parent() != path.parent();
        candidates
            .push(((outline.exports.is_empty(), is_elsewhere, outline.used_names.len(), file.len()), name));
    }
    let (_, best) = candidates.into_iter().min()?;
    context.project().read_for_prompt(best)
}

/// It is dictated the very line that imports `other`.
fn import_orders(guard: &Guard, path: &str, other: &FileWork, budget: &mut TokenBudget) -> Vec<String> {
    let signatures = guard.signatures(other.path.as_str());
    let usage = match bare_component(other, &signatures) {
        Some(name) => format!("render `<{name} />`"),
        None => "use it".to_owned(),
    };
    let mut orders = vec![match guard.import_line(path, other.path.as_str()) {
        Some(line) => format!("Add `{line}` and {usage}."),
        None => format!("Import what you need from {} and {usage}.", other.path),
    }];
    // A signature with no parameters tells it nothing, and tempts it to write that function.
    if signatures.contains(':') && budget.admit(&signatures) {
        orders.push(format!("That file has: {signatures}"));
    }
    orders
}

/// Returns the file's one export, if that is a component that takes no props. Models like to invent some.
fn bare_component<'a>(file: &'a FileWork, signatures: &str) -> Option<&'a str> {
    let [name] = &file.exports[..] else { return None };
    let takes_nothing =
        [format!(" {name}()"), format!(" {name} = ()")].iter().any(|form| signatures.contains(form));
    (file.path.as_str().ends_with("sx") && name.starts_with(char::is_uppercase) && takes_nothing)
        .then_some(name)
}
