//! A broken edge, and the few kinds of rule from which all are made.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Edge;
use crate::Tool;
use crate::limits::MAX_ID_BYTES;

/// One line of a repair's checklist.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub from: Tool,
    /// The tool that must mend it.
    pub to: Tool,
    pub by: Checker,
    pub problem: String,
    /// Those that must appear in the mended output.
    pub identifiers: Vec<String>,
    pub suggestion: String,
    /// When it counts as mended.
    pub condition: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Checker {
    Rules,
    Model,
    Evaluator,
    Playtest,
    /// The user has asked for it, or an input has changed.
    Change,
}

impl Fault {
    /// On no edge but the tool's own.
    pub(crate) fn of(
        tool: Tool,
        by: Checker,
        problem: impl Into<String>,
        suggestion: impl Into<String>,
    ) -> Self {
        let (problem, suggestion) = (problem.into(), suggestion.into());
        let condition = "the problem is gone, and all else is as it was".to_owned();
        Self { from: tool, to: tool, by, problem, identifiers: Vec::new(), suggestion, condition }
    }

    /// Such as `economy → layout`.
    pub fn edge(&self) -> String {
        if self.from == self.to { self.to.to_string() } else { format!("{} → {}", self.from, self.to) }
    }
}

impl Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.edge(), self.problem)
    }
}

/// The ids of one kind of thing.
pub(super) struct Names<'a> {
    kind: &'static str,
    ids: BTreeSet<&'a str>,
}

impl<'a> Names<'a> {
    pub(super) fn of(kind: &'static str, ids: impl IntoIterator<Item = &'a String>) -> Self {
        Self { kind, ids: ids.into_iter().map(String::as_str).collect() }
    }
}

pub(super) struct Faults {
    edge: &'static Edge,
    pub(super) found: Vec<Fault>,
}

impl Faults {
    pub(super) fn on(edge: &'static Edge) -> Self {
        Self { edge, found: Vec::new() }
    }

    pub(super) fn ensure(
        &mut self,
        holds: bool,
        problem: impl Display,
        needed: &[&str],
        suggestion: impl Display,
    ) {
        if !holds {
            let needed = needed.iter().map(|id| (*id).to_owned()).collect();
            self.found.push(self.edge.fault(
                Checker::Rules,
                problem.to_string(),
                needed,
                suggestion.to_string(),
            ));
        }
    }

    /// `place` names these, and each must be one of `names`.
    pub(super) fn known<'a>(
        &mut self,
        names: &Names,
        place: impl Display,
        named: impl IntoIterator<Item = &'a String>,
    ) {
        let kind = names.kind;
        for name in named.into_iter().filter(|name| !names.ids.contains(name.as_str())) {
            let likeness =
                |id: &&str| (strsim::jaro(id, frontagent_text::head(name, MAX_ID_BYTES)) * 100.0) as u8;
            let nearest = names
                .ids
                .iter()
                .copied()
                .take(100)
                .filter(|id| id.len() <= MAX_ID_BYTES)
                .max_by_key(likeness);
            let suggestion = match nearest {
                Some(nearest) => format!("name {} that exists, such as `{nearest}`", one(kind)),
                None => format!("name no {kind}, as there is none"),
            };
            self.ensure(
                false,
                format_args!("{place} names the {kind} `{name}`, which doesn't exist"),
                &[],
                suggestion,
            );
        }
    }

    /// `names` are the later tool's, and must hold `id` for the sake of `what`.
    pub(super) fn provided(&mut self, names: &Names, id: &str, what: impl Display) {
        let kind = names.kind;
        let problem = format_args!("there is no {kind} `{id}` for {what}");
        self.ensure(names.ids.contains(id), problem, &[id], format_args!("add the {kind} `{id}`"));
    }

    /// Each is well formed, and no two are alike.
    pub(super) fn declared<'a>(&mut self, kind: &str, ids: impl IntoIterator<Item = &'a String>) {
        let mut seen = BTreeSet::new();
        for id in ids {
            self.well_formed(kind, id);
            self.ensure(
                seen.insert(id),
                format_args!("the {kind} `{id}` is there twice"),
                &[],
                "keep one, or rename one",
            );
        }
    }

    pub(super) fn well_formed(&mut self, kind: &str, id: &str) {
        let is_plain = if kind == "text" { is_id(&id.replace('.', "_")) } else { is_id(id) };
        let suggestion = format!(
            "start with a lower-case letter, and go on with such letters, digits and _, up to {MAX_ID_BYTES} in all"
        );
        let id = frontagent_text::shorten(id, 2 * MAX_ID_BYTES);
        self.ensure(is_plain, format_args!("`{id}` can't be the id of {}", one(kind)), &[], suggestion);
    }

    pub(super) fn within<T: PartialOrd + Display>(
        &mut self,
        what: impl Display,
        value: T,
        range: RangeInclusive<T>,
    ) {
        let suggestion = format_args!("make it from {} to {}", range.start(), range.end());
        self.ensure(range.contains(&value), format_args!("{what} is {value}"), &[], suggestion);
    }

    pub(super) fn colour(&mut self, what: impl Display, text: &str) {
        self.ensure(colour(text).is_some(), format_args!("{what} is `{text}`"), &[], "write it as #rrggbb");
    }
}

fn one(kind: &str) -> String {
    format!("{} {kind}", if kind.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" })
}

/// Ids become names of files.
pub(crate) fn is_id(id: &str) -> bool {
    id.starts_with(|first: char| first.is_ascii_lowercase())
        && id.len() <= MAX_ID_BYTES
        && id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

pub(crate) fn colour(text: &str) -> Option<[u8; 3]> {
    let is_hex = |digits: &&str| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let [_, rgb @ ..] = u32::from_str_radix(text.strip_prefix('#').filter(is_hex)?, 16).ok()?.to_be_bytes();
    Some(rgb)
}
