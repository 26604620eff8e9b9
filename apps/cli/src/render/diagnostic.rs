//! A finding with its line of source.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use frontagent_core::review::Finding;
use frontagent_core::{Diagnostic, Severity};
use frontagent_sdd::Problem;
use frontagent_text::head;

use super::plain;

struct Pointer<'p> {
    severity: Severity,
    /// The rule or the category.
    id: Option<String>,
    message: &'p str,
    file: &'p str,
    line: usize,
    column: usize,
    /// The text, and the bytes of it to mark.
    excerpt: Option<(&'p str, Range<usize>)>,
    help: Option<&'p str>,
}

pub(crate) fn diagnostic(found: &Diagnostic) -> String {
    let pointer = Pointer {
        severity: found.severity,
        id: Some(found.rule.name().to_owned()),
        message: &found.message,
        file: &found.file,
        line: found.line,
        column: found.column,
        excerpt: found.excerpt.as_ref().map(|excerpt| (excerpt.text.as_str(), excerpt.marked.clone())),
        help: found.help.as_deref(),
    };
    pointer.text()
}

/// A model's finding is about a whole line, and is told in prose that needs wrapping.
pub(super) fn finding(found: &Finding) -> String {
    let code = &found.code;
    let start = code.len() - code.trim_start().len();
    let category = found.category.to_string();
    let help = wrapped_after(&found.fix, found.line.to_string().len() + " = help: ".len());
    let pointer = Pointer {
        severity: found.severity,
        message: &wrapped_after(&found.message, "warning[]: ".len() + category.len()),
        id: Some(category),
        file: &found.file,
        line: found.line,
        column: code[..start].chars().count() + 1,
        excerpt: Some((code, start..code.len())),
        help: if help.is_empty() { None } else { Some(&help) },
    };
    pointer.text()
}

/// Wraps text that is to stand after `lead` columns of other text.
fn wrapped_after(text: &str, lead: usize) -> String {
    textwrap::fill(text, super::width().saturating_sub(lead).max(20))
}

/// Shows a problem in the spec `file`, which has these `lines`.
pub(crate) fn problem(problem: &Problem, severity: Severity, file: &str, lines: &[&str]) -> String {
    let Problem { line, column, ref message } = *problem;
    let excerpt = lines.get(line.saturating_sub(1)).map(|text| head(text, 200)).map(|text| {
        let start = text.char_indices().nth(column.saturating_sub(1)).map_or(text.len(), |(at, _)| at);
        (text, start..start + text[start..].find([':', ',', ']']).unwrap_or(text.len() - start))
    });
    Pointer { severity, id: None, message, file, line, column, excerpt, help: None }.text()
}

impl Pointer<'_> {
    fn text(self) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            _ => Level::NOTE,
        };
        let mut title = level.primary_title(plain(self.message));
        if let Some(id) = &self.id {
            title = title.id(plain(id));
        }
        let file = plain(self.file);
        let mut column_in_excerpt = self.column;
        let mut group = match self.excerpt {
            None => title.element(Origin::path(&file)),
            Some((text, marked)) => {
                column_in_excerpt = text[..marked.start].chars().count() + 1;
                let marked = plain(&text[..marked.start]).len()..plain(&text[..marked.end]).len();
                let snippet = Snippet::source(plain(text)).path(&file).line_start(self.line);
                title.element(snippet.annotation(AnnotationKind::Primary.span(marked)))
            }
        };
        if let Some(help) = self.help {
            group = group.element(Level::HELP.message(plain(help)));
        }
        let renderer = if console::colors_enabled() { Renderer::styled() } else { Renderer::plain() };
        // The renderer counts from the excerpt's start, which may be in the middle of a long line.
        let place = |column: usize| format!(":{}:{column}", self.line);
        renderer.render(&[group]).replacen(&place(column_in_excerpt), &place(self.column), 1) + "\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_from_the_middle_of_a_line_keeps_its_column_and_no_control_character() {
        let pointer = Pointer {
            severity: Severity::Error,
            id: Some("syntax".to_owned()),
            message: "it is wrong",
            file: "a.ts",
            line: 7,
            column: 904,
            excerpt: Some(("\u{1b}é oops", 4..8)),
            help: Some("mend it"),
        };
        let expected = "error[syntax]: it is wrong\n --> a.ts:7:904\n  |\n7 | \u{fffd}é oops\n  |    ^^^^\n  |\n  = help: mend it\n";
        assert_eq!(console::strip_ansi_codes(&pointer.text()), expected);
    }
}
