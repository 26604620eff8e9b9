//! An answer to a question, whose every `path:line` the program has looked up.

use std::sync::LazyLock;

use frontagent_text::shorten;
use regex::Regex;

use crate::context::Context;
use crate::prompt::knowledge;
use crate::{Answer, Citation, Passage};

/// The error is for the model. It says which place doesn't exist.
pub(crate) fn check(context: &Context, text: &str) -> Result<Answer, String> {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"([^\s`"'<>*,;:：，。、（]+\.[A-Za-z]{1,6}):([0-9]+)(?:[-–]([0-9]+))?"#).expect("valid")
    });
    if text.trim().is_empty() {
        return Err("it is empty".to_owned());
    }
    let passages = knowledge::passages(context);
    let mut citations = Vec::new();
    for found in PLACE.captures_iter(text).filter(|found| !found[1].starts_with("//")) {
        let Some(file) = file_named_by(context, &passages, found[1].trim_start_matches("./"))? else {
            continue;
        };
        let line = found[2].parse().unwrap_or(usize::MAX);
        let quoted = quote(context, &passages, file, line)?;
        if let Some(Ok(last)) = found.get(3).map(|last| last.as_str().parse()) {
            quote(context, &passages, file, last)?;
        }
        let citation = Citation {
            file: file.to_owned(),
            line,
            text: shorten(&context.secrets().hide(quoted.trim()), 200),
        };
        if !citations.contains(&citation) {
            citations.push(citation);
        }
    }
    // Words with no place may as well be a model's promise of a change, which must not pass for work done.
    if citations.is_empty() {
        return Err("it names no place as path:line; name the nearest one, even for a no".to_owned());
    }
    Ok(Answer { text: text.trim().to_owned(), citations })
}

/// Returns `None` for what only looks like a place, such as `api.example.com:8080`.
fn file_named_by<'t>(
    context: &Context,
    passages: &[Passage],
    written: &'t str,
) -> Result<Option<&'t str>, String> {
    let guard = context.workspace.guard();
    // Brackets and unspaced text may stand before a path, or be a part of it.
    for (at, _) in written.char_indices() {
        let (before, path) = written.split_at(at);
        let is_apart = !before.ends_with(|c: char| c.is_ascii_alphanumeric() || "/-_.".contains(c));
        if is_apart && (guard.files().contains(path) || passages.iter().any(|passage| passage.path == path)) {
            return Ok(Some(path));
        }
    }
    let ending = &written[written.rfind('.').unwrap_or(0)..];
    if written.contains('/') || guard.files().iter().any(|file| file.ends_with(ending)) {
        return Err(format!("there is no file {written}; give each path in full"));
    }
    Ok(None)
}

fn quote(context: &Context, passages: &[Passage], file: &str, line: usize) -> Result<String, String> {
    // A passage's file may be in no folder here.
    let quoted = if context.workspace.guard().files().contains(file) {
        let text =
            context.project().read_for_prompt(file).ok_or_else(|| format!("{file} can't be quoted"))?;
        text.lines().nth(line.wrapping_sub(1)).map(str::to_owned)
    } else {
        passages
            .iter()
            .filter(|passage| passage.path == file)
            .find_map(|passage| passage.line(line))
            .map(str::to_owned)
    };
    quoted.ok_or_else(|| format!("{file} has no line {line}"))
}
