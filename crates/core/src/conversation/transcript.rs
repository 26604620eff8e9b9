//! All that has been said so far, and the tools that it was said with.

use std::sync::Arc;

use frontagent_agent::Stop;
use frontagent_llm::{Message, Request, TokenBudget};
use frontagent_mcp_kit::file::{holds_secrets, is_lockfile};

use crate::context::Context;
use crate::prompt::text::{code_block, fenced};
use crate::tools::{Access, SeenFiles, Toolbox, Tools};
use crate::{Error, FileDiff};

pub(super) struct Transcript {
    pub(super) context: Arc<Context>,
    pub(super) tools: Tools,
    pub(super) instructions: String,
    pub(super) messages: Vec<Message>,
    pub(super) seen: SeenFiles,
    /// The diffs that it has been shown.
    pub(super) shown_diffs: Vec<String>,
}

impl Transcript {
    pub(super) fn tokens(&self) -> usize {
        let messages = [&self.request().messages[..], &self.messages].concat();
        Request { messages, tools: self.tools.specs(), ..Request::default() }.tokens()
    }

    pub(super) fn request(&self) -> Request {
        Request { messages: vec![Message::System(self.instructions.clone())], ..Request::default() }
    }

    pub(super) fn toolbox(&self, purpose: &'static str, access: Access) -> Toolbox {
        Toolbox::new(self.context.clone(), purpose, access, self.seen.clone())
    }

    /// Lets the model go on until it stops. Only an end that the caller can act on is no error.
    pub(super) async fn converse(&mut self, toolbox: &Toolbox) -> Result<Stop, Error> {
        let request = self.request();
        let stop = toolbox.converse(&self.tools, request, &mut self.messages, &|_| {}).await?;
        self.seen = toolbox.seen().clone();
        match stop {
            Stop::Blocked(why) => Err(Error::Stopped(why)),
            stop => Ok(stop),
        }
    }

    /// Returns what the run has changed in a file, unless the model has seen that, or must not. A new file has no diff.
    pub(super) fn unseen_diff(&self, file: &FileDiff) -> Option<String> {
        let is_new = file.diff.is_empty() || file.diff.starts_with("@@ -0,0");
        if is_new
            || is_lockfile(&file.path)
            || holds_secrets(&file.path)
            || self.shown_diffs.contains(&file.diff)
        {
            return None;
        }
        Some(format!("The run has changed {}:\n{}", file.path, code_block("a.diff", &file.diff)))
    }

    /// Returns each of these files that fits, and that the model hasn't seen as it is now.
    pub(super) fn show_files(
        &mut self,
        paths: impl IntoIterator<Item = String>,
        budget: &mut TokenBudget,
    ) -> Vec<String> {
        let mut shown = Vec::new();
        for path in paths {
            let Some(text) = self.context.project().read_for_prompt(&path) else { continue };
            let block = fenced(&path, &text);
            if !self.seen.knows(&path, &text) && budget.admit(&block) {
                self.seen.note_whole(&path, &text);
                shown.push(block);
            }
        }
        shown
    }
}
