//! A diagnostic with its line of source.

use console::{Style, measure_text_width, style};
use frontagent_core::{Diagnostic, Severity};

use super::plain;

pub(crate) fn diagnostic(found: &Diagnostic) -> String {
    let (word, look) = match found.severity {
        Severity::Error => ("error", Style::new().red().bold()),
        Severity::Warning => ("warning", Style::new().yellow().bold()),
        _ => ("note", Style::new().cyan().bold()),
    };
    let gutter = " ".repeat(found.line.to_string().len());
    let margin = |text: &str| style(text.to_owned()).blue().bold();
    let mut lines = vec![
        format!(
            "{}: {}",
            look.apply_to(format!("{word}[{}]", found.rule.name())),
            style(plain(&found.message)).bold()
        ),
        format!("{gutter}{} {}:{}:{}", margin("-->"), plain(&found.file), found.line, found.column),
    ];
    if let Some(excerpt) = &found.excerpt {
        let shown = |text: &str| plain(text).replace('\t', "    ");
        let width = |text: &str| measure_text_width(&shown(text));
        let marks = "^".repeat(width(&excerpt.text[excerpt.marked.clone()]).max(1));
        lines.push(format!("{} {}", margin(&format!("{} |", found.line)), shown(&excerpt.text)));
        lines.push(format!(
            "{gutter} {} {}{}",
            margin("|"),
            " ".repeat(width(&excerpt.text[..excerpt.marked.start])),
            look.apply_to(marks)
        ));
    }
    lines.extend(
        found
            .help
            .iter()
            .map(|help| format!("{gutter} {} {} {}", margin("="), style("help:").bold(), plain(help))),
    );
    lines.join("\n") + "\n"
}
