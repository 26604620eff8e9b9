//! What the rules for references know of the whole project, and which changes it outlives.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::boundary::Sides;
use crate::definitions::Definitions;
use crate::memo::Memo;
use crate::messages::{Messages, may_configure, place_of};
use crate::paths::{Kind, extension, is_code, is_media, kind};
use crate::routes::{Destinations, may_route};
use crate::tailwind::Tailwind;
use crate::{Diagnostic, Guard, Rule};

#[derive(Default)]
pub(crate) struct ReferenceCaches {
    /// By the folder of each package.
    pub(crate) tailwind: Memo<PathBuf, Option<Arc<Tailwind>>>,
    pub(crate) definitions: OnceLock<Definitions>,
    pub(crate) messages: OnceLock<Messages>,
    pub(crate) has_other_messages: OnceLock<bool>,
    pub(crate) destinations: OnceLock<Option<Destinations>>,
    pub(crate) has_other_routes: OnceLock<bool>,
    pub(crate) sides: OnceLock<Sides>,
}

impl ReferenceCaches {
    /// Drops what a change to `file` may have outdated. `texts` are its old and its new one, where those are known.
    pub(crate) fn forget(&mut self, file: &str, path: &Path, texts: &[&str], is_added_or_removed: bool) {
        self.definitions.take();
        self.sides.take();
        self.has_other_messages.take();
        self.has_other_routes.take();
        let is_read_by = |sources: &[PathBuf]| sources.iter().any(|source| source == path);
        self.tailwind.retain(|tailwind| {
            kind(file) != Kind::Style && tailwind.as_ref().is_some_and(|it| !is_read_by(&it.sources))
        });
        let holds_messages =
            place_of(file).is_some() || self.messages.get().is_some_and(|it| is_read_by(&it.sources));
        if holds_messages || texts.iter().any(|text| may_configure(text)) {
            self.messages.take();
        }
        if is_added_or_removed || texts.iter().any(|text| may_route(file, text)) {
            self.destinations.take();
        }
    }
}

impl Guard {
    /// Returns the rules by which other files' references may depend on `file`, or on its absence.
    pub(crate) fn rules_served_by(&self, file: &str) -> Vec<Rule> {
        let mut rules = Vec::new();
        let exists = self.disk.is_file(&self.absolute(file));
        if kind(file) == Kind::Style || file.contains("tailwind.") {
            rules.extend([Rule::UnknownClass, Rule::UndefinedVariable]);
        }
        if place_of(file).is_some() {
            rules.push(Rule::MissingTranslation);
        }
        if !exists && (is_media(file) || extension(file) == "pdf") {
            rules.push(Rule::MissingAsset);
        }
        if is_code(file) && (!exists || file.to_lowercase().contains("route")) {
            rules.push(Rule::UnknownRoute);
        }
        rules
    }

    /// Returns the diagnostics, in files other than `checked`, about references that `changed` may have broken.
    pub fn references_to(&self, changed: &[String], checked: &[String]) -> Vec<Diagnostic> {
        let rules: Vec<_> = changed.iter().flat_map(|file| self.rules_served_by(file)).collect();
        if rules.is_empty() {
            return Vec::new();
        }
        let checked = HashSet::<_>::from_iter(checked);
        let mut others = self.sources();
        others.retain(|file| Self::sees_imports(file) && !checked.contains(file));
        let mut found = self.check(&others);
        found.retain(|found| found.is_pending && rules.contains(&found.rule));
        found
    }
}
