//! Putting files, lists and logs into a prompt.

use std::path::Path;
use std::sync::LazyLock;

use frontagent_llm::TokenBudget;
use frontagent_text::{shorten, without_bom};
use regex::Regex;

use crate::limits::MAX_LINE_BYTES;

/// Lines of a log that are kept on each side of one that speaks of a failure.
const LINES_AROUND_A_CAUSE: usize = 8;

/// Puts the text in a fence that nothing inside it can close.
pub(crate) fn code_block(path: &str, text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run.max(2) + 1);
    let language = Path::new(path).extension().unwrap_or_default().to_string_lossy();
    format!("{fence}{language}\n{}\n{fence}", without_bom(text).replace("\r\n", "\n").trim_end_matches('\n'))
}

pub(crate) fn fenced(path: &str, text: &str) -> String {
    format!("{path}:\n{}", code_block(path, text))
}

/// Joins the parts that aren't empty, with a blank line between them.
pub(crate) fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.trim().is_empty()).collect();
    parts.iter().map(|part| part.trim_end()).collect::<Vec<_>>().join("\n\n")
}

/// Returns the title with as many of the lines as fit, or nothing if there are none.
pub(crate) fn section<T: AsRef<str>>(
    title: &str,
    lines: impl IntoIterator<Item = T>,
    budget: &mut TokenBudget,
) -> String {
    let mut text = String::new();
    for line in budget.admit_lines(lines) {
        text += &format!("\n{}", line.as_ref());
    }
    if text.is_empty() { text } else { format!("{title}:{text}") }
}

/// Does as [`section`] for a tool's result, and says so if there is more. Returns `None` if there are no lines.
pub(crate) fn list<T: AsRef<str>>(
    title: &str,
    lines: &[T],
    has_more: bool,
    budget: &mut TokenBudget,
) -> Option<String> {
    if lines.is_empty() {
        return None;
    }
    let shown = budget.admit_lines(lines.iter().map(AsRef::as_ref));
    let more = if has_more || shown.len() < lines.len() {
        "\n[There is more. Be more exact, or give a path.]"
    } else {
        ""
    };
    Some(format!("{title}:\n{}{more}", shown.join("\n")))
}

/// Some lines of a file, with their numbers.
pub(crate) struct Page {
    pub(crate) text: String,
    /// The number of the line after the last that is shown whole.
    pub(crate) whole_until: usize,
}

/// Shows the lines from `first` on, for as long as they fit, and says how to go on.
pub(crate) fn page(path: &str, text: &str, first: usize, budget: &mut TokenBudget) -> Page {
    let first = first.max(1);
    let mut page = Page { text: format!("{path}:"), whole_until: first };
    for (line, number) in without_bom(text).lines().zip(1..).skip(first - 1) {
        let shown = format!("\n{number}|{}", shorten(line, MAX_LINE_BYTES));
        if !budget.admit(&shown) {
            page.text += &format!("\n[It goes on at {path}:{number}, of {} lines]", text.lines().count());
            break;
        }
        page.text += &shown;
        if page.whole_until == number && line.len() <= MAX_LINE_BYTES {
            page.whole_until += 1;
        }
    }
    page
}

/// Returns the log whole if it fits. Otherwise it keeps the end, the lines around each cause, and then the start.
pub(crate) fn excerpt(log: &str, mut budget: TokenBudget) -> String {
    static CAUSE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)error|\bfail|exception|\bnot ok\b|\bcause|fatal|refused|[✖✗×]").expect("valid")
    });
    if budget.admit(log) {
        return log.trim_end().to_owned();
    }
    let lines: Vec<_> = log.lines().map(|line| shorten(line, MAX_LINE_BYTES)).collect();
    let mut is_kept = vec![false; lines.len()];
    let mut keep = |places: &mut dyn Iterator<Item = usize>, budget: &mut TokenBudget| {
        for at in places {
            if !is_kept[at] && !budget.admit(&format!("{}\n", lines[at])) {
                return;
            }
            is_kept[at] = true;
        }
    };
    keep(&mut (0..lines.len()).rev(), &mut budget.share(4));
    let causes: Vec<_> = (0..lines.len()).filter(|at| CAUSE.is_match(&lines[*at])).collect();
    keep(&mut causes.iter().copied(), &mut budget.share(3));
    let around =
        |at: &usize| at.saturating_sub(LINES_AROUND_A_CAUSE)..lines.len().min(at + LINES_AROUND_A_CAUSE + 1);
    keep(&mut causes.iter().flat_map(around).chain(0..lines.len()), &mut budget);

    let mut text = String::new();
    for (at, line) in lines.iter().enumerate() {
        if is_kept[at] {
            text += &format!("{line}\n");
        } else if at == 0 || is_kept[at - 1] {
            text += "[…]\n";
        }
    }
    text.trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cause_is_kept_wherever_it_stands_in_a_long_log() {
        for place in [0, 1_234, 4_999] {
            let mut lines: Vec<_> = (0..5_000).map(|number| format!("passed {number}")).collect();
            lines[place] = "TypeError: price is undefined".to_owned();
            let shown = excerpt(&lines.join("\n"), TokenBudget::new(500));
            assert!(shown.contains("price is undefined") && shown.contains("passed 4998"), "{shown}");
            assert!(shown.len() < 1_600);
        }
    }

    #[test]
    fn a_page_knows_which_lines_it_has_shown_whole() {
        let text = format!("a\nb\n{}\nd\n", "c".repeat(MAX_LINE_BYTES + 1));
        assert_eq!(page("f", &text, 1, &mut TokenBudget::new(9_000)).whole_until, 3);
        let short = page("f", &text, 1, &mut TokenBudget::new(2));
        assert_eq!((short.text.as_str(), short.whole_until), ("f:\n1|a\n[It goes on at f:2, of 4 lines]", 2));
    }
}
