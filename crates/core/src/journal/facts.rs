//! What a run has found to be so. The model is told this, and never the log that it came from.

use std::collections::{BTreeMap, BTreeSet};

use frontagent_guard::Guard;
use frontagent_mcp_kit::text::shorten;

use crate::limits::{MAX_LISTED_FACTS, MAX_RECENT_ERRORS};
use crate::{Check, CheckOutcome, Diagnostic, Event, Passage, Rule};

#[derive(Default, Clone)]
pub(crate) struct Facts {
    /// By the run's steps and commands. Some may have been deleted.
    pub(crate) changed: BTreeSet<String>,
    /// By the planner.
    pub(crate) read: BTreeSet<String>,
    /// The skills, and files of skills, that the planner has loaded.
    pub(crate) skills: BTreeSet<String>,
    /// From the team's knowledge: what each search found, best first. The task's own search is the first.
    pub(crate) retrieved: Vec<Vec<Passage>>,
    /// Paths that were looked for, and not found.
    sought_files: BTreeSet<String>,
    /// Packages that some file imported while the project lacked them.
    sought_packages: BTreeSet<String>,
    checks: BTreeMap<Check, CheckOutcome>,
    server: Option<String>,
    /// Each with its step, oldest first.
    errors: Vec<(String, String)>,
}

impl Facts {
    pub(super) fn apply(&mut self, event: &Event) {
        match event {
            Event::Looked { how, target, found } if how == "read" => {
                if *found { &mut self.read } else { &mut self.sought_files }.insert(target.clone());
            }
            Event::Looked { how, target, found: true } if how == "load_skill" => {
                self.skills.extend([target.clone()])
            }
            Event::Retrieved { passages, .. } => self.retrieved.push(passages.clone()),
            Event::FileRefused { diagnostics, .. } => diagnostics.iter().for_each(|found| self.learn(found)),
            Event::FileWritten { path, .. } => drop(self.changed.insert(path.clone())),
            Event::CommandFinished { changed_files, .. } => {
                self.changed.extend(changed_files.iter().cloned())
            }
            Event::CheckFinished { result, .. } => drop(self.checks.insert(result.check, result.outcome)),
            Event::ServerStarted { url } => self.server = Some(url.clone()),
            Event::StepFinished { step_id, error } => {
                self.errors.retain(|(step, _)| step != step_id);
                self.errors.extend(error.iter().map(|error| (step_id.clone(), shorten(error, 300))));
            }
            _ => {}
        }
    }

    fn learn(&mut self, found: &Diagnostic) {
        let Some(named) = found.message.split('`').nth(1) else { return };
        match found.rule {
            Rule::UndeclaredPackage => self.sought_packages.insert(named.to_owned()),
            Rule::UnresolvedImport => self.sought_files.insert(format!("{named} (from {})", found.file)),
            _ => false,
        };
    }

    /// Held against the project as it is now. Empty if nothing is known.
    pub(crate) fn for_prompt(&self, guard: &Guard, root: &std::path::Path) -> String {
        let exists = |path: &&String| {
            guard.files().contains(*path) || self.changed.contains(*path) && root.join(path).exists()
        };
        let module = |path: &String| match guard.outline(path).exports.join(", ") {
            exports if exports.is_empty() => path.clone(),
            exports => format!("{path} (exports {exports})"),
        };
        let versions = self.sought_packages.iter().map(|name| (name, guard.installed_version(name)));
        let (installed, missing): (Vec<_>, Vec<_>) = versions.partition(|(_, version)| version.is_some());
        let state = |(check, outcome): (&Check, &CheckOutcome)| match outcome {
            CheckOutcome::Passed => Some(format!("{} passed", check.name())),
            CheckOutcome::Failed => Some(format!("{} failed", check.name())),
            CheckOutcome::FailedBefore => Some(format!("{} has only old errors", check.name())),
            _ => None,
        };
        let recent = self.errors.iter().rev().take(MAX_RECENT_ERRORS);
        let lists: [(&str, Vec<String>); 7] = [
            ("Files that this run wrote", self.changed.iter().filter(exists).map(module).collect()),
            (
                "Files that don't exist",
                self.sought_files.union(&self.changed).filter(|path| !exists(path)).cloned().collect(),
            ),
            (
                "Packages installed",
                installed
                    .into_iter()
                    .map(|(name, version)| format!("{name} {}", version.unwrap_or_default()))
                    .collect(),
            ),
            ("Packages not installed", missing.into_iter().map(|(name, _)| name.clone()).collect()),
            ("Checks, when last run", self.checks.iter().filter_map(state).collect()),
            ("The dev server last served", self.server.iter().cloned().collect()),
            (
                "Recent errors",
                recent.map(|(step, error)| format!("step {step}: {}", error.replace('\n', " "))).collect(),
            ),
        ];
        let lines = lists.into_iter().filter(|(_, items)| !items.is_empty()).map(|(label, mut items)| {
            let more = items.len().saturating_sub(MAX_LISTED_FACTS);
            items.truncate(MAX_LISTED_FACTS);
            items.extend((more > 0).then(|| format!("{more} more")));
            format!("\n- {label}: {}", items.join("; "))
        });
        let lines: String = lines.collect();
        if lines.is_empty() { lines } else { format!("Known facts:{lines}") }
    }
}
