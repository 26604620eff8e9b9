//! Applying the fixes that are safe.

use frontagent_text::without_bom;
use oxc::span::Span;

use crate::diagnostic::Fix;
use crate::disk::Proposal;
use crate::limits::MAX_FIX_ROUNDS;
use crate::module::{Module, NAMESPACE};
use crate::{Diagnostic, Guard};

/// A file with its safe fixes applied. Nothing has been written.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct FixedFile {
    pub file: String,
    pub before: String,
    pub after: String,
    /// What the fixes mended.
    pub fixed: Vec<Diagnostic>,
}

impl Guard {
    /// From here on the guard sees the files as fixed. One that the spec protects is left alone.
    pub fn fix(&mut self, files: &[String]) -> Vec<FixedFile> {
        let is_free =
            |file: &&String| self.spec.protection(file).is_none() && self.spec.approval_rule(file).is_none();
        let mut pending: Vec<_> = files.iter().filter(is_free).cloned().collect();
        let mut fixed = std::collections::BTreeMap::<String, FixedFile>::new();
        for _ in 0..MAX_FIX_ROUNDS {
            let mut found = self.check(&std::mem::take(&mut pending));
            found.retain(|found| found.fix.is_some());
            for of_file in found.chunk_by(|a, b| a.file == b.file) {
                let file = &of_file[0].file;
                let Ok(before) = std::fs::read_to_string(self.absolute(file)) else { continue };
                let unfixed =
                    || FixedFile { file: file.clone(), after: before.clone(), before, fixed: Vec::new() };
                let entry = fixed.entry(file.clone()).or_insert_with(unfixed);
                // The user may have saved it since it was checked.
                if without_bom(&entry.after) == self.module(&self.absolute(file)).source {
                    apply_fixes(&mut entry.after, of_file, &mut entry.fixed);
                    self.propose(file, Some(Proposal::Text(entry.after.as_str().into())));
                    pending.push(file.clone());
                }
            }
        }
        fixed.into_values().filter(|file| !file.fixed.is_empty()).collect()
    }
}

/// Applies the fixes that don't overlap, adds their diagnostics to `fixed`, and returns whether there were any.
pub(crate) fn apply_fixes(content: &mut String, errors: &[Diagnostic], fixed: &mut Vec<Diagnostic>) -> bool {
    let mark = content.len() - without_bom(content).len();
    let line_end = if content.contains("\r\n") { "\r\n" } else { "\n" };
    let mut fixes: Vec<_> = errors.iter().filter_map(|error| Some((error.fix.as_ref()?, error))).collect();
    fixes.sort_by_key(|(fix, _)| (fix.span.start, &fix.text));
    fixes.dedup_by_key(|(fix, _)| *fix);
    // A second name from one module waits a round, and then joins the first one's statement.
    let mut modules = rustc_hash::FxHashSet::default();
    fixes.retain(|(fix, _)| {
        fix.text
            .strip_prefix("import {")
            .and_then(|rest| rest.split_once('}'))
            .is_none_or(|(_, from)| modules.insert(from))
    });
    let (mut mended, mut copied) = (String::new(), 0);
    for (fix, error) in &fixes {
        if let Some(untouched) = content.get(copied..mark + fix.span.start as usize) {
            mended += untouched;
            mended += &fix.text.replace('\n', line_end);
            copied = mark + fix.span.end as usize;
            fixed.push((*error).clone());
        }
    }
    *content = mended + &content[copied..];
    !fixes.is_empty()
}

pub(crate) fn import_line(local: &str, export: &str, specifier: &str, is_type: bool) -> String {
    let clause = match export {
        "default" => local.to_owned(),
        NAMESPACE => format!("* as {local}"),
        same if same == local => format!("{{ {local} }}"),
        other => format!("{{ {other} as {local} }}"),
    };
    let specifier = specifier.replace('\\', "\\\\").replace('\'', "\\'");
    format!("import {}{clause} from '{specifier}'", if is_type { "type " } else { "" })
}

/// Adds what the [`import_line`] imports: to a statement that is there, or else at `at`, in the file's own style.
pub(crate) fn add_import(module: &Module, line: &str, at: Option<u32>) -> Option<Fix> {
    let (source, at) = (&module.source, at?);
    if let Some((name, from)) = line.strip_prefix("import { ").and_then(|rest| rest.split_once(" } from ")) {
        let same = module
            .imports
            .iter()
            .filter(|import| !import.re_export && format!("'{}'", import.specifier) == from);
        let opens_braces = |start: &u32| {
            source[..*start as usize]
                .trim_end()
                .strip_suffix('{')
                .is_some_and(|lead| lead.trim_end().ends_with("import"))
        };
        // Astro's frontmatter and its scripts share no imports.
        let in_reach = |start: &u32| *start > at && !source[at as usize..*start as usize].contains("<script");
        if let Some(start) = same
            .filter_map(|import| Some(import.names.first()?.span.start))
            .filter(in_reach)
            .find(opens_braces)
        {
            return Some(Fix { span: Span::empty(start), text: format!("{name}, ") });
        }
    }
    let after_first =
        module.imports.first().and_then(|first| source.get(first.span.end as usize..)).unwrap_or_default();
    let line = if after_first.starts_with('"') && !line.contains(['"', '\\']) {
        line.replace('\'', "\"")
    } else {
        line.to_owned()
    };
    let end = if after_first.get(1..2) == Some(";") { ";" } else { "" };
    let indent =
        source[..at as usize].rsplit('\n').next().filter(|lead| lead.trim().is_empty()).unwrap_or_default();
    Some(Fix { span: Span::empty(at), text: format!("{line}{end}\n{indent}") })
}
