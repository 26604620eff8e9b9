//! The guard and the spec, on each change. Each call reads the project afresh, as other programs edit it too.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use clap::ValueEnum;
use frontagent_guard::{Diagnostic, Guard, Rule};
use frontagent_sdd::{Spec, find_spec, is_spec_name};
use frontagent_text::count;
use serde_json::Value;

use crate::limits::MAX_DIAGNOSTICS;
use crate::roots::Place;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum GuardMode {
    /// Check nothing
    Off,
    /// Write it, and say what is wrong
    Warn,
    /// Refuse it
    Deny,
}

/// The project that a place belongs to. A root may hold several.
pub(crate) struct Project<'a> {
    folder: Place<'a>,
    pub(crate) guard: Guard,
}

impl<'a> Project<'a> {
    pub(crate) fn around(place: &Place<'a>) -> anyhow::Result<Self> {
        let folders: Vec<_> = place.relative.ancestors().map(|folder| place.root.place(folder)).collect();
        let has = |folder: &&Place, name| folder.absolute().join(name).exists();
        let ruled = folders.iter().find_map(|folder| Some((folder, find_spec(&folder.absolute())?)));
        let outermost = folders.iter().rfind(|folder| has(folder, "package.json") || has(folder, ".git"));
        let folder = ruled.as_ref().map(|(folder, _)| *folder).or(outermost);
        let folder = place.root.place(folder.map(|folder| folder.relative.clone()).unwrap_or_default());
        let spec = ruled.map(|(_, file)| Spec::load(&file)).transpose()?.unwrap_or_default();
        let root: PathBuf = folder.absolute().components().collect();
        Ok(Self { guard: Guard::new(&root, Arc::new(spec)), folder })
    }

    /// The guard's name for a place. Empty for one that is no part of this project.
    pub(crate) fn file(&self, place: &Place) -> String {
        let absolute = place.absolute();
        absolute.strip_prefix(self.folder.absolute()).unwrap_or(Path::new("")).to_string_lossy().into_owned()
    }

    /// What is wrong in `old` today, as if it were called `new`: a move excuses these.
    fn faults_carried(&self, old: &str, new: &str) -> Vec<Diagnostic> {
        let mut faults = self.guard.check(&Vec::from_iter((!old.is_empty()).then(|| old.to_owned())));
        faults.iter_mut().for_each(|found| new.clone_into(&mut found.file));
        faults
    }

    pub(crate) fn findings(&self, diagnostics: Vec<Diagnostic>) -> Findings {
        let renamed = diagnostics.into_iter().map(|mut found| {
            found.file = self.folder.root.place(self.folder.relative.join(&found.file)).name();
            found
        });
        Findings { diagnostics: renamed.collect(), unchecked: None }
    }
}

#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) diagnostics: Vec<Diagnostic>,
    unchecked: Option<String>,
}

impl Findings {
    pub(crate) fn listed(&self) -> String {
        let lines = self
            .diagnostics
            .iter()
            .take(MAX_DIAGNOSTICS)
            .map(|found| format!("{}: {found}", format!("{:?}", found.severity).to_lowercase()));
        let more = self.diagnostics.len().checked_sub(MAX_DIAGNOSTICS).filter(|more| *more > 0);
        let more =
            more.map(|more| format!("[{more} more. See one file or folder at a time with check_code.]"));
        lines.chain(more).collect::<Vec<_>>().join("\n")
    }

    /// What to append to a write's result.
    pub(crate) fn appendix(&self) -> String {
        let unchecked = self.unchecked.iter().map(|why| format!("\nNot checked: {why}"));
        let found = (!self.diagnostics.is_empty()).then(|| {
            format!("\nThe guard found {}:\n{}", count(self.diagnostics.len(), "problem"), self.listed())
        });
        unchecked.chain(found).collect()
    }

    pub(crate) fn typed(&self) -> Vec<Value> {
        self.diagnostics
            .iter()
            .take(MAX_DIAGNOSTICS)
            .filter_map(|found| serde_json::to_value(found).ok())
            .collect()
    }

    pub(crate) fn and(mut self, other: Self) -> Self {
        self.diagnostics.extend(other.diagnostics);
        Self { unchecked: self.unchecked.or(other.unchecked), ..self }
    }
}

impl GuardMode {
    /// What is wrong with `place` holding `content`. An importer that it breaks is only reported, or no export
    /// could ever be renamed. So is a reference that the next write may mend.
    pub(crate) fn on_write(self, place: &Place, content: &str) -> anyhow::Result<Findings> {
        self.judge(place, |project| {
            let file = project.file(place);
            let review = project.guard.preview(&file, content);
            let own = [project.guard.check_change(&file), review.errors].concat();
            let told = [review.pending, review.broken_importers].concat();
            Ok(self.allow(project.findings(own))?.and(project.findings(told)))
        })
    }

    /// What the spec says against touching these files at all.
    pub(crate) fn on_change(self, places: &[Place]) -> anyhow::Result<Findings> {
        let mut findings = Findings::default();
        for siblings in places.chunk_by(|a, b| a.relative.parent() == b.relative.parent()) {
            siblings.iter().try_for_each(|place| self.spare_the_spec(place))?;
            findings = findings.and(self.judge(&siblings[0], |project| {
                let files = siblings.iter().map(|place| project.file(place));
                self.allow(
                    project.findings(files.flat_map(|file| project.guard.check_change(&file)).collect()),
                )
            })?);
        }
        Ok(findings)
    }

    /// What would be newly wrong with each file in its new place, but for imports, which can't be mended first.
    pub(crate) fn on_move(self, to: &Place, moves: &[(Place, Place)]) -> anyhow::Result<()> {
        if self != Self::Deny {
            return Ok(());
        }
        let refuse_new_errors = |project: &mut Project| {
            let mut errors = Vec::new();
            for (from, to) in moves {
                let text = from.read().ok().flatten().and_then(|bytes| String::from_utf8(bytes).ok());
                let (old, new) = (project.file(from), project.file(to));
                let before = project.faults_carried(&old, &new);
                let after = project.guard.check_proposed(&new, &text.unwrap_or_default());
                errors.extend(Diagnostic::new_errors(&before, after));
            }
            errors.retain(|found| found.rule != Rule::UnresolvedImport);
            self.allow(project.findings(errors))
        };
        self.judge(to, refuse_new_errors).map(drop)
    }

    /// Runs `change`, which takes `gone` away and may bring `new`, and returns the errors that this adds.
    pub(crate) fn watch(
        self,
        gone: &[Place],
        new: &[Place],
        change: impl FnOnce() -> anyhow::Result<()>,
    ) -> anyhow::Result<Findings> {
        let project =
            gone.first().filter(|_| self != Self::Off).and_then(|first| Project::around(first).ok());
        let Some(mut project) = project else { return change().map(|()| Findings::default()) };
        let names = |places: &[Place]| places.iter().map(|place| project.file(place)).collect::<Vec<_>>();
        let (gone, new) = (names(gone), names(new));
        let mut importers = project.guard.importers(&gone);
        importers.retain(|importer| !gone.contains(importer));
        let mut before = project.guard.check(&importers);
        for (old, new) in gone.iter().zip(&new).filter(|(_, new)| project.guard.covers(new)) {
            before.extend(project.faults_carried(old, new));
            importers.push(new.clone());
        }
        change()?;
        project.guard.refresh();
        Ok(project.findings(Diagnostic::new_errors(&before, project.guard.check(&importers))))
    }

    fn judge(
        self,
        place: &Place,
        check: impl FnOnce(&mut Project) -> anyhow::Result<Findings>,
    ) -> anyhow::Result<Findings> {
        if self == Self::Off {
            return Ok(Findings::default());
        }
        self.spare_the_spec(place)?;
        match Project::around(place) {
            Ok(mut project) => check(&mut project),
            Err(error) if self == Self::Warn => {
                Ok(Findings { unchecked: Some(format!("{error:#}")), ..Findings::default() })
            }
            Err(error) => {
                Err(error).context("Nothing was changed, as the spec can't be read. Ask the user to mend it")
            }
        }
    }

    fn spare_the_spec(self, place: &Place) -> anyhow::Result<()> {
        let name = place.relative.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        ensure!(
            self != Self::Deny || !is_spec_name(&name),
            "Nothing was changed: {} holds the rules, so only the user may change it",
            place.name()
        );
        Ok(())
    }

    fn allow(self, findings: Findings) -> anyhow::Result<Findings> {
        if self == Self::Deny && findings.diagnostics.iter().any(Diagnostic::is_error) {
            let for_user = |found: &Diagnostic| matches!(found.rule, Rule::Protected | Rule::NeedsApproval);
            let next = match findings.diagnostics.iter().any(for_user) {
                true => "Leave this change to the user",
                false => "Mend this and try again",
            };
            bail!("Nothing was changed. {next}:\n{}", findings.listed());
        }
        Ok(findings)
    }
}
