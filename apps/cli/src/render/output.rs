//! What a command has to say, for a terminal to print or an editor to show.

use super::{markdown, print, print_error};
use crate::Exit;

#[derive(Default)]
pub(crate) struct Output {
    /// They are laid out for a terminal.
    pub(crate) lines: Vec<String>,
    pub(crate) markdown: Option<String>,
    /// The command has failed, though it has something to show.
    pub(crate) error: Option<String>,
}

impl Output {
    pub(crate) fn of(text: impl Into<String>) -> Self {
        Self { lines: vec![text.into()], ..Self::default() }
    }

    pub(crate) fn of_markdown(text: impl Into<String>) -> Self {
        Self { markdown: Some(text.into()), ..Self::default() }
    }

    pub(crate) fn print(&self) -> Exit {
        for line in &self.lines {
            print(line);
        }
        if let Some(text) = &self.markdown {
            print(&markdown::set(text));
        }
        let Some(error) = &self.error else { return Exit::Done };
        print_error(error);
        Exit::Failed
    }
}
