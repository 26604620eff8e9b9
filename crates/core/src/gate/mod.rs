//! The one way by which a file reaches the disk. Writing takes a [`Cleared`], which only the gate can make.

mod weakening;

use std::sync::LazyLock;

use frontagent_guard::{Manifest, Outline, Review};
use frontagent_mcp_kit::edit::saved_like;
use frontagent_mcp_kit::file::{CreateFile, content_hash};
use frontagent_mcp_kit::text::unified_diff;
use regex::Regex;
pub(crate) use weakening::{Rewrite, is_test_file};

use crate::generate::{Author, FileJob};
use crate::journal::Note;
use crate::model::Model;
use crate::plan::is_from_registry;
use crate::session::{DiskTurn, Session};
use crate::{Diagnostic, Error, Event, Rule};

pub(crate) struct Cleared {
    content: String,
    fixed: Vec<Diagnostic>,
}

#[derive(Debug, Default)]
pub(crate) struct Refusal {
    /// Objections that have no place in the file.
    pub(crate) reasons: Vec<String>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The change may be right all the same, and passes if the model stands by it.
    pub(crate) is_doubt: bool,
}

impl Refusal {
    pub(crate) fn because(reason: impl Into<String>) -> Self {
        Self { reasons: vec![reason.into()], ..Self::default() }
    }

    /// One line for each objection.
    pub(crate) fn lines(&self) -> Vec<String> {
        self.diagnostics.iter().map(ToString::to_string).chain(self.reasons.iter().cloned()).collect()
    }
}

pub(crate) struct Proposal<'a> {
    pub(crate) text: &'a str,
    /// The file as it was when the text was made from it.
    pub(crate) base: Option<&'a str>,
    pub(crate) overrules_doubts: bool,
    /// An earlier try was a change with faults, so to send the file as it was is to give up.
    pub(crate) must_change: bool,
    /// It stands in a plan of the user's own.
    pub(crate) is_the_users: bool,
}

impl Session {
    pub(crate) fn gate(&self, _: &DiskTurn, job: &FileJob, proposal: &Proposal) -> Result<Cleared, Refusal> {
        let path = job.file.path.as_str();
        let text =
            proposal.base.map_or_else(|| proposal.text.to_owned(), |base| saved_like(base, proposal.text));
        if self.options.is_ungated {
            return Ok(Cleared { content: text, fixed: Vec::new() });
        }
        let review = match job.author {
            Author::TestWriter => self.review_test(path, &text),
            _ => self.guard().review(path, &text, &job.file.exports),
        };
        let mut reasons = unused_promises(job, &review.outline);
        if self.model.as_ref().is_some_and(Model::is_compact) && !proposal.is_the_users {
            reasons.extend(unsaid(&self.task.text, &job.file.description, &review.content));
        }
        let rewrite = Rewrite {
            path: path.to_owned(),
            removed: proposal.base.unwrap_or_default().to_owned(),
            added: text,
        };
        reasons.extend(self.weakening(&[rewrite]).filter(|_| !proposal.is_the_users));
        if !review.errors.is_empty() || !reasons.is_empty() {
            return Err(Refusal { reasons, diagnostics: review.errors, is_doubt: false });
        }
        if !proposal.overrules_doubts && !review.broken_importers.is_empty() {
            let reason = format!(
                "other files import what {path} would no longer export; keep its exports as they were"
            );
            return Err(Refusal {
                reasons: vec![reason],
                diagnostics: review.broken_importers,
                is_doubt: true,
            });
        }
        let is_as_it_was =
            proposal.base.is_some_and(|base| base.split_whitespace().eq(review.content.split_whitespace()));
        if is_as_it_was && (proposal.must_change || !proposal.overrules_doubts) {
            let refusal = Refusal::because("nothing changed: the file is as it was");
            return Err(Refusal { is_doubt: !proposal.must_change, ..refusal });
        }
        Ok(Cleared { content: review.content, fixed: review.fixed })
    }

    /// A test that comes before its code may import the project's files as they are yet to be.
    fn review_test(&self, path: &str, text: &str) -> Review {
        let mut guard = self.guard();
        let mut review = guard.preview(path, text);
        review.errors.retain(|found| match found.rule {
            Rule::UnresolvedImport => !found.message.starts_with("there is no file"),
            Rule::MissingExport => {
                !found.message.split(" has no ").next().is_some_and(|owner| guard.files().contains(owner))
            }
            _ => true,
        });
        review
    }

    /// A `package.json` may name no package that the registry lacks, as the next install would ask for it.
    pub(crate) async fn invented_in(
        &self,
        path: &str,
        base: Option<&str>,
        text: &str,
    ) -> Result<Vec<String>, Error> {
        let declared = |text: &str| Manifest::parse(text).unwrap_or_default().dependencies;
        if path != "package.json" || self.options.is_ungated {
            return Ok(Vec::new());
        }
        let old = declared(base.unwrap_or_default());
        let new = declared(text).into_iter().filter(|(name, range)| old.get(name) != Some(range));
        self.invented(
            new.map(|(name, range)| format!("{name}@{range}"))
                .filter(|spec| is_from_registry(spec))
                .collect(),
        )
        .await
    }

    /// Refused by the file server if the file is no longer `base`.
    pub(crate) async fn write(
        &self,
        _: &DiskTurn<'_>,
        job: &FileJob<'_>,
        base: Option<&str>,
        cleared: Cleared,
    ) -> Result<(), Error> {
        let path = job.file.path.as_str();
        if base == Some(&cleared.content) {
            base.filter(|_| self.options.dry_run)
                .map_or_else(|| self.guard().changed(path), |text| self.guard().assume(path, text));
            return self.notice(format!("{path} was left as it is"));
        }
        // A command may have laid a link since the plan was linted.
        let real = self.project.path(path).map_err(Error::Failed)?;
        if !self.options.dry_run && self.project.protection(real.as_str()).is_none() {
            let diff = || unified_diff(base.unwrap_or_default(), &cleared.content, 3);
            if self.options.is_chat && self.project.approval_rule(real.as_str()).is_none() {
                let diff = self.secrets().hide(&diff());
                self.ledger.tell(&Event::FileProposed { path: path.to_owned(), diff: diff.clone() });
                self.approve_edit(
                    format!("{} {path}", if base.is_some() { "Change" } else { "Create" }),
                    diff,
                )
                .await?;
            }
            self.approve_change(real.as_str(), diff).await?;
        }
        self.put(&job.file.step_id, path, base, cleared).await
    }

    /// For a file that this program made and no model did: a template's, or a saved spec.
    pub(crate) async fn write_own(
        &self,
        _: &DiskTurn<'_>,
        step_id: &str,
        path: &str,
        text: &str,
    ) -> Result<(), Error> {
        let base = self.project.read(&self.project.path(path).map_err(Error::Failed)?)?;
        if base.as_deref() == Some(text) {
            return Ok(());
        }
        self.put(step_id, path, base.as_deref(), Cleared { content: text.to_owned(), fixed: Vec::new() })
            .await
    }

    async fn put(
        &self,
        step_id: &str,
        path: &str,
        base: Option<&str>,
        Cleared { content, fixed }: Cleared,
    ) -> Result<(), Error> {
        let real = self.project.path(path).map_err(Error::Failed)?;
        self.project.protection(real.as_str()).map_or(Ok(()), |why| Err(Error::Failed(why)))?;
        let (step_id, path, created) = (step_id.to_owned(), path.to_owned(), base.is_none());
        if self.options.dry_run {
            self.pretend(&path, Some(content));
        } else {
            let hash = content_hash(content.as_bytes());
            self.ledger.note(Note::Writing {
                step_id: step_id.clone(),
                path: path.clone(),
                hash,
                created,
            })?;
            let expected_hash = base.map(|base| content_hash(base.as_bytes()));
            self.servers
                .call(CreateFile {
                    path: path.clone(),
                    content,
                    overwrite: !created,
                    expected_hash,
                    batch: self.batch(),
                })
                .await?;
            self.guard().changed(&path);
        }
        self.emit(Event::FileWritten { step_id, path, created, fixed })
    }
}

/// A new component that nothing renders would pass every other check.
fn unused_promises(job: &FileJob, outline: &Outline) -> Vec<String> {
    let unused = job.must_use().filter(|other| {
        !outline.imports.iter().any(|path| path == other.path.as_str())
            && !other.exports.iter().any(|name| outline.used_names.contains(name))
    });
    let reason = |other: &crate::plan::FileWork| {
        let name = other.exports.iter().find(|name| *name != "default").map_or("it", String::as_str);
        format!("the file must import {} and use {name}, and doesn't", other.path)
    };
    // The guard sees no imports in other kinds of file.
    if frontagent_guard::Guard::sees_imports(job.file.path.as_str()) {
        unused.map(reason).collect()
    } else {
        Vec::new()
    }
}

/// A small model writes no acceptance steps, and may copy the sample that it is shown, words and all.
fn unsaid(task: &str, description: &str, content: &str) -> Option<String> {
    static DICTATED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?i)\b(?:says?|saying|reads?|label+ed)\s+["“']([^"”]+)["”']"#).expect("valid")
    });
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let mut dictated = DICTATED.captures_iter(description).filter_map(|found| Some(found.get(1)?.as_str()));
    let missing =
        dictated.find(|words| task.contains(words) && !letters(content).contains(&letters(words)))?;
    Some(format!("the file must say \"{missing}\", and doesn't"))
}
