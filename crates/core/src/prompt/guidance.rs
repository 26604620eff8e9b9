//! What the team has written down for a model: the spec, `AGENTS.md`, and the lessons.

use std::path::Path;

use frontagent_llm::TokenBudget;
use frontagent_text::without_bom;
use frontagent_workspace::{Lessons, Project};

use super::text::{paragraphs, section};
use crate::Error;
use crate::context::Context;

/// Returns the spec, and then the team's notes and the caller's background. Each of the two may take `budget`.
pub(crate) fn rules(context: &Context, mut budget: TokenBudget) -> String {
    let mut for_spec = budget.clone();
    let mut parts = vec![context.project().spec.for_prompt(|line| for_spec.admit(line))];
    if let Some((name, text)) = agents_file(context.project(), Path::new("")) {
        parts.push(section(&format!("The team's notes, from {name}"), text.lines(), &mut budget));
    }
    parts.push(section("Background", context.options.background.trim().lines(), &mut budget));
    paragraphs(parts)
}

pub(crate) fn lessons(project: &Project, mut budget: TokenBudget) -> String {
    section("Lessons from earlier runs", Lessons::of(&project.root).text().trim().lines(), &mut budget)
}

/// A rule that the model never sees would seem to be ignored. `budget` is the one that [`rules`] gets.
pub(crate) fn mention_unread_notes(context: &Context, mut budget: TokenBudget) -> Result<(), Error> {
    let Some((name, text)) = agents_file(context.project(), Path::new("")) else { return Ok(()) };
    let all = text.lines().count();
    let shown = budget.admit_lines(text.lines()).len();
    if all == 0 {
        context.log.notice_once(format!(
            "{name} was not read: it is empty, or is not a UTF-8 file inside the project"
        ))?;
    } else if shown < all {
        context.log.notice_once(format!(
            "only the first {shown} of the {all} lines of {name} fit in this model's prompts"
        ))?;
    }
    Ok(())
}

/// Returns the `AGENTS.md` of each folder between the project's root and `path`, outermost first.
pub(crate) fn notes_for(project: &Project, path: &str) -> Vec<String> {
    let mut notes = Vec::new();
    for folder in Path::new(path).ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty()) {
        if let Some((name, text)) = agents_file(project, folder)
            && !text.is_empty()
        {
            notes.insert(0, format!("The team's notes, from {name}:\n{text}"));
        }
    }
    notes
}

fn agents_file(project: &Project, folder: &Path) -> Option<(String, String)> {
    let names = project.root.join(folder).read_dir().ok()?.flatten().map(|entry| entry.file_name());
    let name = names.filter(|name| name.eq_ignore_ascii_case("AGENTS.md")).min()?;
    let path = folder.join(name).to_str()?.to_owned();
    let text = project.read_for_prompt(&path).filter(|text| !text.contains('\0')).unwrap_or_default();
    Some((path, without_bom(&text).trim().replace("\r\n", "\n")))
}
