//! What each request to a small model starts from.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use frontagent_llm::{Message, TokenBudget};

use crate::context::Context;

pub(super) struct Basics {
    pub(super) context: Arc<Context>,
    /// These belong to the task, each in base64.
    pub(super) images: Vec<String>,
}

/// Returns what the project's files may take of a prompt.
pub(super) fn project_budget(context: &Context) -> TokenBudget {
    context.budget(8)
}

/// Returns what the spec, the team's notes or its knowledge may take.
pub(crate) fn section_budget(context: &Context) -> TokenBudget {
    context.budget(16)
}

/// `text` has a user's message and the model's reply in turn, with a line of dashes between them.
pub(super) fn examples(text: &str) -> Vec<Message> {
    let turns = text.trim_end().split("\n---\n").zip([Message::User, Message::Assistant].into_iter().cycle());
    turns.map(|(text, role)| role(text.to_owned())).collect()
}

/// The files that the task gives by their whole paths.
pub(super) struct SpelledOut<'a> {
    pub(super) existing: Vec<&'a str>,
    pub(super) new: Vec<&'a str>,
}

pub(super) fn spelled_out(context: &Context) -> SpelledOut<'_> {
    let root = &context.project().root;
    let mut paths = BTreeSet::new();
    for word in context.options.task.split(|c: char| !c.is_ascii_alphanumeric() && !"/._-@$+[]".contains(c)) {
        let path = word.trim_start_matches("./").trim_end_matches('.');
        let Some((folder, _)) = path.split_once('/') else { continue };
        if Path::new(path).extension().is_some()
            && !["", ".."].contains(&folder)
            && root.join(folder).is_dir()
        {
            paths.insert(path);
        }
    }
    let (existing, new) = paths.into_iter().partition(|path| root.join(path).exists());
    SpelledOut { existing, new }
}
