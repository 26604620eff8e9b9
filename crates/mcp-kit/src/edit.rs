//! Search-and-replace on text. What an edit doesn't name, line endings included, stays as it was.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits::MAX_REPLACED_BYTES;
use frontagent_text::shorten;

const BOM: &str = "\u{feff}";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Edit {
    pub old_text: String,
    pub new_text: String,
    #[serde(default)]
    pub replace_all: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error("edit {number} has no text to search for")]
    Empty { number: usize },
    #[error("edit {number} matches nothing. The closest lines are:\n{closest}")]
    NoMatch { number: usize, closest: String },
    #[error("edit {number} matches more than once, at lines {lines}. Include more of the text around it")]
    Ambiguous { number: usize, lines: String },
    #[error("edit {number} would put in over {MAX_REPLACED_BYTES} bytes, as it matches so often")]
    TooMany { number: usize },
}

/// Applies the edits in order. Each must match exactly or, failing that, line by line without indentation.
pub fn apply_edits(original: &str, edits: &[Edit]) -> Result<String, EditError> {
    let body = original.strip_prefix(BOM).unwrap_or(original);
    let edited =
        edits.iter().zip(1..).try_fold(body.to_owned(), |text, (edit, n)| apply_one(&text, edit, n))?;
    Ok(format!("{}{edited}", &original[..original.len() - body.len()]))
}

/// `text` with the line ending that most lines of `model` have.
pub fn with_line_endings_of(model: &str, text: &str) -> String {
    let unix = text.replace("\r\n", "\n");
    let mostly_crlf = model.matches("\r\n").count() * 2 > model.matches('\n').count();
    if mostly_crlf { unix.replace('\n', "\r\n") } else { unix }
}

/// A whole new text for a file, saved the way the file was: with its byte order mark and line endings.
pub fn saved_like(original: &str, text: &str) -> String {
    let mark = if original.starts_with(BOM) { BOM } else { "" };
    format!("{mark}{}", with_line_endings_of(original, text.trim_start_matches(BOM)))
}

fn apply_one(text: &str, edit: &Edit, number: usize) -> Result<String, EditError> {
    let old = edit.old_text.trim_start_matches(BOM).replace("\r\n", "\n");
    if old.is_empty() {
        return Err(EditError::Empty { number });
    }
    let new = with_line_endings_of(text, &edit.new_text);
    // Edits that match what earlier ones put in would otherwise multiply the text without end.
    let most = (MAX_REPLACED_BYTES / new.len().max(16)).max(1);
    let exact = exact_matches(text, &old, edit.replace_all).take(most + 1);
    let mut found: Vec<_> = exact.map(|at| (at, new.clone())).collect();
    if found.is_empty() {
        found = loose_matches(text, &old, &new, most + 1);
    }
    if found.is_empty() {
        return Err(EditError::NoMatch { number, closest: closest_lines(text, &old) });
    }
    if found.len() > 1 && !edit.replace_all {
        let line_of = |(at, _): &(Range<usize>, _)| (text[..at.start].matches('\n').count() + 1).to_string();
        let lines = found.iter().take(10).map(line_of).collect::<Vec<_>>().join(", ");
        return Err(EditError::Ambiguous { number, lines });
    }
    if found.len() > most {
        return Err(EditError::TooMany { number });
    }
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for (at, replacement) in found {
        if at.start >= copied {
            result.extend([&text[copied..at.start], &replacement]);
            copied = at.end;
        }
    }
    Ok(result + &text[copied..])
}

/// Where `old` stands in `text`, with CRLF and LF taken as the same.
fn exact_matches(text: &str, old: &str, all: bool) -> impl Iterator<Item = Range<usize>> {
    let unix = text.replace("\r\n", "\n");
    let dropped: Vec<_> =
        text.match_indices("\r\n").enumerate().map(|(before, (at, _))| at - before).collect();
    let in_text = move |at: usize| at + dropped.partition_point(|position| *position < at);
    let mut starts: Vec<_> = unix.match_indices(old).map(|(at, _)| at).collect();
    if let ([only], false) = (&starts[..], all) {
        // A second match that overlaps the first is as ambiguous as any other.
        starts.extend(unix.rfind(old).filter(|last| last != only));
    }
    starts.into_iter().map(move |at| in_text(at)..in_text(at + old.len()))
}

/// Runs of whole lines that equal `old` once trimmed, each with `new` indented to fit there.
fn loose_matches(text: &str, old: &str, new: &str, most: usize) -> Vec<(Range<usize>, String)> {
    let wanted: Vec<_> = old.lines().collect();
    let Some(anchor) = wanted.iter().position(|line| !line.trim().is_empty()) else { return Vec::new() };
    let mut offset = 0;
    let starts = text.split_inclusive('\n').map(|line| {
        offset += line.len();
        (offset - line.len(), line)
    });
    let lines: Vec<_> = starts.collect();
    let same = |run: &&[(usize, &str)]| run.iter().zip(&wanted).all(|((_, a), b)| a.trim() == b.trim());
    let place = |run: &[(usize, &str)]| {
        let (last_start, last) = run[run.len() - 1];
        let last = if old.ends_with('\n') { last } else { last.trim_end_matches(['\r', '\n']) };
        (run[0].0..last_start + last.len(), reindent(new, indent(wanted[anchor]), indent(run[anchor].1)))
    };
    lines.windows(wanted.len()).filter(same).take(most).map(place).collect()
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn reindent(text: &str, from: &str, to: &str) -> String {
    // Where tabs stand for spaces, they do so at every depth.
    let is_tabbed = to.starts_with('\t') && from.starts_with(' ') && from.len().is_multiple_of(to.len());
    let moved = |line: &str| match line.strip_prefix(from) {
        _ if line.trim().is_empty() => line.to_owned(),
        _ if is_tabbed => {
            let (spaces, rest) = line.split_at(indent(line).len());
            spaces.replace(&from[..from.len() / to.len()], "\t") + rest
        }
        Some(rest) => format!("{to}{rest}"),
        None => line.to_owned(),
    };
    text.split_inclusive('\n').map(moved).collect()
}

fn closest_lines(text: &str, old: &str) -> String {
    let first = shorten(old.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default(), 200);
    let likeness = |line: &str| strsim::sorensen_dice(&shorten(line.trim(), 200), &first);
    let scores = text.lines().map(likeness).enumerate();
    let start = scores.min_by(|a, b| b.1.total_cmp(&a.1)).map_or(0, |(index, _)| index);
    let shown = text.lines().zip(1..).skip(start).take(old.lines().count().min(8));
    shown.map(|(line, number)| format!("{number}: {}", shorten(line, 200))).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn edit(text: &str, old: &str, new: &str) -> Result<String, String> {
        let edits = [Edit { old_text: old.into(), new_text: new.into(), replace_all: false }];
        apply_edits(text, &edits).map_err(|error| error.to_string())
    }

    #[test]
    fn replacements_are_literal() {
        assert_eq!(edit("a cost b", "cost", "$$5 and $&").unwrap(), "a $$5 and $& b");
    }

    #[test]
    fn indentation_is_forgiven_and_restored() {
        let text = "if (a) {\n    one()\n    two()\n}\n";
        assert_eq!(
            edit(text, "one()\ntwo()", "one()\nthree()").unwrap(),
            "if (a) {\n    one()\n    three()\n}\n"
        );
        assert_eq!(
            edit("\t\ta\n\t\tb\n", "    a\n    b", "    a\n      b\n  c").unwrap(),
            "\t\ta\n\t\t\tb\n\tc\n"
        );
    }

    #[test]
    fn refusals_say_where() {
        assert!(edit("a\nb\na\n", "a", "c").unwrap_err().contains("lines 1, 3"));
        assert!(edit("x\nx\nx\n", "x\nx", "y").unwrap_err().contains("lines 1, 2"));
        assert!(
            edit("let a\nconst total = 1\n", "const totl = 1", "")
                .unwrap_err()
                .contains("2: const total = 1")
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn only_the_named_text_changes(before in "(\u{feff})?([a-zé ]{0,5}\r?\n){0,6}", after in "(\r?\n[a-zé ]{0,5}){0,6}", crlf: bool) {
            let text = format!("{before}ONE{}TWO{after}", if crlf { "\r\n" } else { "\n" });
            prop_assert_eq!(edit(&text, "ONE\nTWO", "3").unwrap(), format!("{before}3{after}"));
        }

        #[test]
        fn no_input_panics(text in "[aé \t\r\n]{0,12}", old in "[aé \t\r\n]{0,5}", new in "[bé \r\n]{0,4}", replace_all: bool) {
            let result = apply_edits(&text, &[Edit { old_text: old.clone(), new_text: new, replace_all }]);
            prop_assert!(result.is_ok() || old.is_empty() || !replace_all || !text.contains(&old) || text.contains('\r'));
        }
    }
}
