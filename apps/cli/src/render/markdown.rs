//! Markdown that arrives in pieces. Each line is set as soon as it is whole, and a table when it ends.

use console::style;
use termimad::{Alignment, MadSkin};

use super::plain;

#[derive(Default)]
pub(crate) struct Markdown {
    unfinished: String,
    table: String,
    /// The fence that will close the open code block.
    fence: Option<String>,
}

/// A whole text.
pub(crate) fn set(text: &str) -> String {
    let mut markdown = Markdown::default();
    [markdown.push(text), markdown.finish()].concat().join("\n")
}

impl Markdown {
    /// The lines that this piece completes.
    pub(crate) fn push(&mut self, piece: &str) -> Vec<String> {
        let mut lines = Vec::new();
        for part in piece.split_inclusive('\n') {
            self.unfinished.push_str(part);
            if part.ends_with('\n') {
                let line = plain(&std::mem::take(&mut self.unfinished));
                lines.extend(self.line(line.trim_end()));
            }
        }
        lines
    }

    /// What has come and isn't set yet.
    pub(crate) fn pending(&self) -> String {
        plain(&format!("{}{}", self.table, self.unfinished))
    }

    pub(crate) fn finish(&mut self) -> Vec<String> {
        let mut lines = if self.unfinished.trim().is_empty() { Vec::new() } else { self.push("\n") };
        lines.extend(prose(&std::mem::take(self).table));
        lines
    }

    fn line(&mut self, line: &str) -> Vec<String> {
        let bare = line.trim_start();
        if let Some(fence) = &self.fence {
            if !(bare.starts_with(fence) && bare.trim_start_matches(['`', '~']).is_empty()) {
                // Never wrapped, so that it can be copied.
                return vec![format!("  {}", style(line).cyan())];
            }
            self.fence = None;
            return Vec::new();
        }
        if bare.starts_with('|') {
            self.table += &format!("{bare}\n");
            return Vec::new();
        }
        let mut lines = prose(&std::mem::take(&mut self.table));
        let fence = &bare[..bare.len() - bare.trim_start_matches(['`', '~']).len()];
        match () {
            () if fence.len() >= 3 && !bare[fence.len()..].contains('`') => {
                self.fence = Some(fence.to_owned())
            }
            () if bare.is_empty() => lines.push(String::new()),
            () => lines.extend(prose(&line.strip_suffix(bare).map_or(line.to_owned(), |indent| {
                // Four spaces would make code of a nested item.
                let indent = &indent[..indent.len().min(3)];
                format!(
                    "{indent}{}",
                    bare.strip_prefix("- ").map_or(bare.to_owned(), |item| format!("* {item}"))
                )
            }))),
        }
        lines
    }
}

fn prose(text: &str) -> Vec<String> {
    let mut skin = MadSkin::no_style();
    if console::colors_enabled() {
        skin.bold.add_attr(termimad::crossterm::style::Attribute::Bold);
        skin.italic.add_attr(termimad::crossterm::style::Attribute::Italic);
        skin.inline_code.set_fg(termimad::crossterm::style::Color::DarkCyan);
        skin.headers
            .iter_mut()
            .for_each(|header| header.add_attr(termimad::crossterm::style::Attribute::Bold));
    }
    skin.headers.iter_mut().for_each(|header| header.align = Alignment::Left);
    skin.text(text, Some(super::width())).to_string().lines().map(|line| line.trim_end().to_owned()).collect()
}
