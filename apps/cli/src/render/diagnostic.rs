//! A finding with its line of source.

use std::ops::Range;

use console::{Style, measure_text_width, style};
use frontagent_core::review::Finding;
use frontagent_core::{Diagnostic, Severity};
use frontagent_mcp_kit::text::head;
use frontagent_sdd::Problem;

use super::plain;

struct Pointer<'p> {
    severity: Severity,
    tag: String,
    message: &'p str,
    file: &'p str,
    line: usize,
    column: usize,
    /// The text, and the bytes of it to mark.
    excerpt: Option<(&'p str, Range<usize>)>,
    help: Option<&'p str>,
}

pub(crate) fn diagnostic(found: &Diagnostic) -> String {
    let Diagnostic { severity, line, column, .. } = *found;
    let excerpt = found.excerpt.as_ref().map(|excerpt| (excerpt.text.as_str(), excerpt.marked.clone()));
    let (tag, help) = (format!("[{}]", found.rule.name()), found.help.as_deref());
    Pointer { severity, tag, message: &found.message, file: &found.file, line, column, excerpt, help }.text()
}

/// A model's, which is about a whole line.
pub(super) fn finding(found: &Finding) -> String {
    let Finding { severity, line, ref code, .. } = *found;
    let start = code.len() - code.trim_start().len();
    let (tag, help) =
        (format!("[{}]", found.category), Some(found.fix.as_str()).filter(|fix| !fix.is_empty()));
    let (column, excerpt) = (code[..start].chars().count() + 1, Some((code.as_str(), start..code.len())));
    let (message, help) = (
        wrapped_under(&found.message, "warning: ".len() + tag.len()),
        help.map(|help| wrapped_under(help, line.to_string().len() + " = help: ".len())),
    );
    Pointer {
        severity,
        tag,
        message: &message,
        file: &found.file,
        line,
        column,
        excerpt,
        help: help.as_deref(),
    }
    .text()
}

/// For text whose first line follows `lead` columns of other text.
fn wrapped_under(text: &str, lead: usize) -> String {
    textwrap::fill(text, super::width().saturating_sub(lead).max(20))
        .replace('\n', &format!("\n{:lead$}", ""))
}

/// A problem in the spec `file`, which has these `lines`.
pub(crate) fn problem(problem: &Problem, severity: Severity, file: &str, lines: &[&str]) -> String {
    let Problem { line, column, ref message } = *problem;
    let excerpt = lines.get(line.saturating_sub(1)).map(|text| head(text, 200)).map(|text| {
        let start = text.char_indices().nth(column.saturating_sub(1)).map_or(text.len(), |(at, _)| at);
        (text, start..start + text[start..].find([':', ',', ']']).unwrap_or(text.len() - start))
    });
    Pointer { severity, tag: String::new(), message, file, line, column, excerpt, help: None }.text()
}

impl Pointer<'_> {
    fn text(self) -> String {
        let (word, look) = match self.severity {
            Severity::Error => ("error", Style::new().red().bold()),
            Severity::Warning => ("warning", Style::new().yellow().bold()),
            _ => ("note", Style::new().cyan().bold()),
        };
        let gutter = " ".repeat(self.line.to_string().len());
        let margin = |text: &str| style(text.to_owned()).blue().bold();
        let place =
            if self.excerpt.is_some() { format!(":{}:{}", self.line, self.column) } else { String::new() };
        let mut lines = vec![
            format!(
                "{}: {}",
                look.apply_to(format!("{word}{}", self.tag)),
                style(plain(self.message)).bold()
            ),
            format!("{gutter}{} {}{place}", margin("-->"), plain(self.file)),
        ];
        if let Some((text, marked)) = self.excerpt {
            let shown = |text: &str| plain(text).replace('\t', "    ");
            let width = |text: &str| measure_text_width(&shown(text));
            let (lead, marks) =
                (" ".repeat(width(&text[..marked.start])), "^".repeat(width(&text[marked]).max(1)));
            lines.push(format!("{} {}", margin(&format!("{} |", self.line)), shown(text)));
            lines.push(format!("{gutter} {} {lead}{}", margin("|"), look.apply_to(marks)));
        }
        lines.extend(
            self.help
                .map(|help| format!("{gutter} {} {} {}", margin("="), style("help:").bold(), plain(help))),
        );
        lines.join("\n") + "\n"
    }
}
