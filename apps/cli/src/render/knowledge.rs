//! The knowledge base's progress, summaries and results.

use console::{Style, style};
use frontagent_rag::{Found, Summary};
use frontagent_text::count;

use super::{labelled, plain};

const BAR_WIDTH: u64 = 24;
const NAMED_FILES: usize = 3;

pub(crate) fn work(activity: &str, done: u64, total: u64) -> String {
    let Some(filled) = (done.min(total) * BAR_WIDTH).checked_div(total) else { return activity.to_owned() };
    let bar = "█".repeat(filled as usize) + &"░".repeat((BAR_WIDTH - filled) as usize);
    format!("{bar} {done}/{total} {activity}")
}

pub(crate) fn contents(summary: &Summary) -> String {
    format!("{} from {}", count(summary.passages, "passage"), count(summary.files, "file"))
}

pub(crate) fn done(label: &str, text: &str) -> String {
    labelled(label, &Style::new().green(), text)
}

pub(crate) fn indexed(summary: &Summary) -> String {
    let news = match (summary.changed_files, summary.embedded_passages) {
        (0, 0) => "nothing has changed".to_owned(),
        (changed, 0) => format!("{} changed", count(changed, "file")),
        (changed, embedded) => {
            format!("{} changed, {} embedded", count(changed, "file"), count(embedded, "passage"))
        }
    };
    let skipped = summary.skipped.iter().map(|(reason, files)| {
        let rest = files.len().saturating_sub(NAMED_FILES);
        let more = if rest > 0 { format!(" and {rest} more") } else { String::new() };
        labelled(
            "Skipped",
            &Style::new().cyan(),
            &format!("{reason}: {}{more}", files[..files.len() - rest].join(", ")),
        )
    });
    let repo = summary.repo.iter().map(|repo| done("Repository", repo));
    let lines = repo.chain(skipped).chain([done("Indexed", &format!("{}; {news}", contents(summary)))]);
    lines.collect::<Vec<_>>().join("\n")
}

/// `place` is its file's path from the project.
pub(crate) fn result(place: &str, Found { passage, score }: &Found) -> String {
    let title = style(plain(&format!("{place}:{}-{}", passage.start_line, passage.end_line))).bold().cyan();
    let about = style(plain(format!("{score:.2}  {}", passage.headings.join(" › ")).trim_end())).dim();
    let (text, width) = (plain(&passage.text), passage.end_line.to_string().len().max(3));
    let lines = text.lines().zip(passage.start_line..);
    let lines =
        lines.map(|(line, number)| format!("\n{} {line}", style(format!("{number:>width$} │")).dim()));
    format!("{title}  {about}{}", lines.collect::<String>())
}
