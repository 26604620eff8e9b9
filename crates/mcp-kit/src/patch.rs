//! Patches that name lines: by number, or as a unified diff.

use std::ops::Range;

use anyhow::{Context, bail, ensure};
use frontagent_text::without_bom;

use crate::edit::{apply_edits, with_line_endings_of};
use crate::file::{ApplyPatch, LineOperation, LinePatch};

impl ApplyPatch {
    /// The text that this patch makes of `original`.
    pub fn applied_to(&self, original: &str) -> anyhow::Result<String> {
        // A byte order mark is no part of the first line, nor a line by itself.
        let (mark, body) = original.split_at(original.len() - without_bom(original).len());
        let patched = match (&self.edits, &self.diff, &self.patches) {
            (Some(edits), None, None) => apply_edits(body, edits)?,
            (None, Some(diff), None) => {
                ensure_about(&self.path, diff).and_then(|()| apply_unified_diff(body, diff))?
            }
            (None, None, Some(patches)) => apply_line_patches(body, patches)?,
            _ => bail!("give exactly one of edits, diff and patches"),
        };
        Ok(format!("{mark}{patched}"))
    }
}

/// Puts `text` in the place of `lines`, counted from 0.
struct Splice {
    lines: Range<usize>,
    text: String,
}

fn apply_line_patches(original: &str, patches: &[LinePatch]) -> anyhow::Result<String> {
    let total = original.lines().count();
    let to_splice = |patch: &LinePatch| {
        let (start, end) = (patch.start_line, patch.end_line.unwrap_or(patch.start_line));
        let inserts = patch.operation == LineOperation::Insert;
        let end = if inserts { start.saturating_sub(1) } else { end };
        ensure!(
            start >= 1 && end <= total && (inserts || start <= end),
            "the patch at line {start} is not within the file, which has lines 1 to {total}"
        );
        let text = match patch.operation {
            LineOperation::Delete => String::new(),
            _ => {
                let content = patch.content.as_deref().context("replace and insert need content")?;
                format!("{}\n", content.strip_suffix('\n').unwrap_or(content))
            }
        };
        Ok(Splice { lines: start - 1..end, text })
    };
    splice(original, patches.iter().map(to_splice).collect::<Result<_, _>>()?)
}

/// A diff's headers, if it has any, must name this one file.
fn ensure_about(path: &str, diff: &str) -> anyhow::Result<()> {
    let lines: Vec<_> = diff.lines().collect();
    let headers = lines.windows(3).filter(|run| run[0].starts_with("--- ") && run[2].starts_with("@@"));
    let names: Vec<_> = headers.filter_map(|run| run[1].strip_prefix("+++ ")?.split('\t').next()).collect();
    ensure!(names.len() < 2, "the diff is for {} files. Send each file's in a call of its own", names.len());
    let file_name =
        |path: &'_ str| path.trim().trim_matches('"').rsplit(['/', '\\']).next().map(str::to_owned);
    // Git escapes a name that isn't ASCII, and `a` or `new` names no file.
    let other = names
        .iter()
        .find(|name| name.contains('.') && !name.contains('\\') && file_name(name) != file_name(path));
    other.map_or(Ok(()), |other| bail!("the diff is for {other}"))
}

/// Each hunk goes where its old lines stand, nearest to its stated line, since models miscount.
fn apply_unified_diff(original: &str, diff: &str) -> anyhow::Result<String> {
    let lines: Vec<_> = original.lines().map(str::trim_end).collect();
    let diff = format!("\n{}", diff.trim_end_matches(['\r', '\n']));
    let mut splices = Vec::new();
    for (hunk, number) in diff.split("\n@@").skip(1).zip(1..) {
        let (header, body) = hunk.split_once('\n').unwrap_or((hunk, ""));
        let body: Vec<_> = body.lines().map(|line| line.split_at_checked(1).unwrap_or((" ", line))).collect();
        let old: Vec<_> = body
            .iter()
            .filter(|(mark, _)| matches!(*mark, " " | "-"))
            .map(|(_, line)| line.trim_end())
            .collect();
        let mut at =
            locate_hunk(&lines, &old, header).with_context(|| format!("hunk {number} doesn't apply"))?;
        for (mark, line) in body {
            match mark {
                "+" => splices.push(Splice { lines: at..at, text: format!("{line}\n") }),
                "-" => splices.push(Splice { lines: at..at + 1, text: String::new() }),
                " " | "\\" => {}
                _ => bail!("in hunk {number}, `{mark}{line}` starts with none of space, + and -"),
            }
            at += usize::from(matches!(mark, " " | "-"));
        }
    }
    ensure!(
        !splices.is_empty(),
        "the diff changes nothing. Each hunk starts with a line such as @@ -1,3 +1,4 @@"
    );
    // A backslash line says that the line above it has no line ending.
    let marked: Vec<_> =
        diff.lines().zip(diff.lines().skip(1)).filter(|(_, next)| next.starts_with('\\')).collect();
    if marked.is_empty() {
        return splice(original, splices);
    }
    let ending = if original.is_empty() || original.ends_with('\n') { "" } else { "\n" };
    let patched = splice(&(original.to_owned() + &with_line_endings_of(original, ending)), splices)?;
    let bare = patched.strip_suffix("\r\n").or(patched.strip_suffix('\n')).unwrap_or(&patched);
    Ok(if marked.iter().all(|(line, _)| line.starts_with('-')) { &patched } else { bare }.to_owned())
}

fn locate_hunk(lines: &[&str], old: &[&str], header: &str) -> anyhow::Result<usize> {
    let stated = header.trim_start_matches([' ', '-']).split([',', ' ']).next().and_then(|n| n.parse().ok());
    if old.is_empty() {
        return stated
            .filter(|line| *line <= lines.len())
            .context("it has no context and no line in the file");
    }
    let places: Vec<_> =
        lines.windows(old.len()).zip(0..).filter(|(run, _)| *run == old).map(|(_, at)| at).collect();
    ensure!(stated.is_some() || places.len() < 2, "its lines stand in several places. Give its line number");
    let nearest = places.into_iter().min_by_key(|at: &usize| (at + 1).abs_diff(stated.unwrap_or_default()));
    nearest.context("its old lines aren't in the file. Read the file again")
}

fn splice(body: &str, mut splices: Vec<Splice>) -> anyhow::Result<String> {
    let ending = with_line_endings_of(body, "\n");
    let unterminated = !body.is_empty() && !body.ends_with('\n');
    let terminated = format!("{body}{}", if unterminated { &ending } else { "" });
    let lines: Vec<_> = terminated.split_inclusive('\n').collect();

    splices.sort_by_key(|splice| (splice.lines.start, splice.lines.end));
    let (mut result, mut copied) = (String::new(), 0);
    for Splice { lines: range, text } in splices {
        ensure!(range.start >= copied, "two changes overlap at line {}", range.start + 1);
        result.extend(lines[copied..range.start].iter().copied());
        result.push_str(&with_line_endings_of(&ending, &text));
        copied = range.end;
    }
    result.extend(lines[copied..].iter().copied());
    if unterminated && let Some(trimmed) = result.strip_suffix("\r\n").or(result.strip_suffix('\n')) {
        result.truncate(trimmed.len());
    }
    Ok(result)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_diff_of_two_texts_turns_one_into_the_other(old in "([a-cé+-]{0,2}\n){1,14}a?", new in "([a-cé+-]{0,2}\n){0,14}[ab]?", crlf: bool) {
            prop_assume!(old != new);
            let diff = similar::TextDiff::from_lines(&old, &new).unified_diff().header("a", "b").to_string();
            let saved = |text: &str| if crlf { text.replace('\n', "\r\n") } else { text.to_owned() };
            prop_assert_eq!(apply_unified_diff(&saved(&old), &diff).unwrap(), saved(&new));
        }

        #[test]
        fn a_byte_order_mark_changes_nothing_about_a_patch(text in "(a?\r?\n){0,2}a?", line in 0..4, kind in 0..4usize) {
            let change = match ["replace", "insert", "delete"].get(kind) {
                Some(operation) => json!({ "path": "a", "patches": [{ "operation": operation, "startLine": line, "content": "b" }] }),
                None => json!({ "path": "a", "diff": format!("@@ -{line},0 @@\n+b\n\\ No newline at end of file") }),
            };
            let patch: ApplyPatch = serde_json::from_value(change).unwrap();
            let expected = patch.applied_to(&text).ok().map(|patched| format!("\u{feff}{patched}"));
            prop_assert_eq!(patch.applied_to(&format!("\u{feff}{text}")).ok(), expected);
        }
    }
}
