//! The one way by which a file reaches the disk. Writing takes a [`Cleared`], which only the gate can make.

use std::sync::atomic::Ordering;

use frontagent_guard::Outline;
use frontagent_mcp_kit::edit::saved_like;
use frontagent_mcp_kit::file::{CreateFile, content_hash};
use frontagent_mcp_kit::text::unified_diff;

use crate::generate::FileJob;
use crate::session::{DiskTurn, Session};
use crate::{ApprovalRequest, Diagnostic, Error, Event};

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
}

impl Session {
    pub(crate) fn gate(&self, _: &DiskTurn, job: &FileJob, proposal: &Proposal) -> Result<Cleared, Refusal> {
        let path = job.file.path.as_str();
        let text =
            proposal.base.map_or_else(|| proposal.text.to_owned(), |base| saved_like(base, proposal.text));
        let review = self.guard().review(path, &text, &job.file.exports);
        let reasons = unused_promises(job, &review.outline);
        if !review.errors.is_empty() || !reasons.is_empty() {
            return Err(Refusal { reasons, diagnostics: review.errors, is_doubt: false });
        }
        if !proposal.overrules_doubts {
            if !review.broken_importers.is_empty() {
                let reason = format!(
                    "other files import what {path} would no longer export; keep its exports as they were"
                );
                return Err(Refusal {
                    reasons: vec![reason],
                    diagnostics: review.broken_importers,
                    is_doubt: true,
                });
            }
            if proposal.base.is_some_and(|base| base.split_whitespace().eq(review.content.split_whitespace()))
            {
                return Err(Refusal {
                    is_doubt: true,
                    ..Refusal::because("nothing changed: the file is as it was")
                });
            }
        }
        Ok(Cleared { content: review.content, fixed: review.fixed })
    }

    /// Refused by the file server if the file is no longer `base`.
    pub(crate) async fn write(
        &self,
        _: &DiskTurn<'_>,
        job: &FileJob<'_>,
        base: Option<&str>,
        cleared: Cleared,
    ) -> Result<(), Error> {
        let (Cleared { content, fixed }, path) = (cleared, job.file.path.to_string());
        // A command may have laid a link since the plan was linted.
        let real = self.project.path(&path).map_err(Error::Failed)?;
        if let Some(why) = self.project.protection(real.as_str()) {
            return Err(Error::Failed(why));
        }
        if base == Some(&content) {
            self.guard().changed(&path);
            return self.notice(format!("{path} was left as it is"));
        }
        if let Some(rule) = self.project.approval_rule(real.as_str()) {
            let diff = unified_diff(base.unwrap_or_default(), &content, 3);
            let request =
                ApprovalRequest::Change { path: real.to_string(), reason: rule.reason.clone(), diff };
            self.require_approval(&format!("the change to {path}"), request).await?;
        }
        let expected_hash = base.map(|base| content_hash(base.as_bytes()));
        self.has_snapshot.store(true, Ordering::Relaxed);
        self.servers
            .call(CreateFile {
                path: path.clone(),
                content,
                overwrite: base.is_some(),
                expected_hash,
                batch: self.run_id.clone(),
            })
            .await?;
        self.guard().changed(&path);
        self.emit(Event::FileWritten {
            step_id: job.step_id.to_owned(),
            path,
            created: base.is_none(),
            fixed,
        })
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
