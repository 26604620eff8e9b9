//! The gate that a file passes on its way to the disk. Writing takes a [`ClearedFile`], which only this module makes.

use frontagent_guard::{Diagnostic, Guard, Review, Rule};
use frontagent_mcp_kit::edit::saved_like;
use frontagent_text::unified_diff;

use crate::{ProjectPath, WorkspaceError, WriteLock};

/// A text that someone wants a file to hold.
pub struct Proposal<'a> {
    pub path: &'a ProjectPath,
    pub text: &'a str,
    /// The file as it was when the text was made from it.
    pub base: Option<&'a str>,
    /// The names that it must export.
    pub exports: &'a [String],
    /// It is a test that comes before its code, and may import the project's files as they are yet to be.
    pub is_early_test: bool,
    /// The author has heard the gate's warnings, or can't be asked about them.
    pub overrules_warnings: bool,
    /// An earlier try was a change with faults, so to send the file as it was is to give up.
    pub must_change: bool,
}

pub struct ClearedFile {
    pub(crate) path: ProjectPath,
    pub(crate) base: Option<String>,
    pub(crate) content: String,
    /// The faults that the guard has mended.
    pub(crate) fixed: Vec<Diagnostic>,
}

#[derive(Debug, Default)]
pub struct Refusal {
    /// These objections have no place in the file.
    pub reasons: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// The change may be right all the same, and passes if its author stands by it.
    pub is_warning: bool,
}

/// Judges a proposal by the errors that it adds. `objections` has the caller's own rules for what the guard has read.
pub fn review(
    lock: &WriteLock,
    proposal: &Proposal,
    objections: impl FnOnce(&Review) -> Vec<String>,
) -> Result<ClearedFile, Refusal> {
    let path = proposal.path;
    let text = as_saved(proposal);
    let review = if proposal.is_early_test {
        review_early_test(&mut lock.guard(), path.as_str(), &text)
    } else {
        lock.guard().review(path.as_str(), &text, proposal.exports)
    };
    let reasons = objections(&review);
    if !review.errors.is_empty() || !reasons.is_empty() {
        return Err(Refusal { reasons, diagnostics: review.errors, is_warning: false });
    }
    if !proposal.overrules_warnings && !review.broken_importers.is_empty() {
        let reason =
            format!("other files import what {path} would no longer export; keep its exports as they were");
        return Err(Refusal {
            reasons: vec![reason],
            diagnostics: review.broken_importers,
            is_warning: true,
        });
    }
    let is_as_it_was =
        proposal.base.is_some_and(|base| base.split_whitespace().eq(review.content.split_whitespace()));
    if is_as_it_was && (proposal.must_change || !proposal.overrules_warnings) {
        let refusal = Refusal::because("nothing changed: the file is as it was");
        return Err(Refusal { is_warning: !proposal.must_change, ..refusal });
    }
    let base = proposal.base.map(str::to_owned);
    Ok(ClearedFile { path: path.clone(), base, content: review.content, fixed: review.fixed })
}

/// Clears a proposal unread. It is only for measuring what the gate is worth.
pub fn bypass(proposal: &Proposal) -> ClearedFile {
    let base = proposal.base.map(str::to_owned);
    ClearedFile { path: proposal.path.clone(), base, content: as_saved(proposal), fixed: Vec::new() }
}

/// Clears a file that this program made and no model did, such as a template's.
pub fn own_file(lock: &WriteLock, path: &str, text: &str) -> Result<ClearedFile, WorkspaceError> {
    let path = lock.project.path(path).map_err(WorkspaceError::Failed)?;
    Ok(ClearedFile { base: lock.read(&path)?, path, content: text.to_owned(), fixed: Vec::new() })
}

fn as_saved(proposal: &Proposal) -> String {
    match proposal.base {
        Some(base) => saved_like(base, proposal.text),
        None => proposal.text.to_owned(),
    }
}

fn review_early_test(guard: &mut Guard, path: &str, text: &str) -> Review {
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

impl ClearedFile {
    pub fn path(&self) -> &ProjectPath {
        &self.path
    }

    pub fn content(&self) -> &str {
        &self.content
    }

    pub fn is_new(&self) -> bool {
        self.base.is_none()
    }

    pub fn is_unchanged(&self) -> bool {
        self.base.as_ref() == Some(&self.content)
    }

    pub fn diff(&self) -> String {
        unified_diff(self.base.as_deref().unwrap_or_default(), &self.content, 3)
    }
}

impl Refusal {
    pub fn because(reason: impl Into<String>) -> Self {
        Self { reasons: vec![reason.into()], ..Self::default() }
    }

    /// Returns one line for each objection.
    pub fn lines(&self) -> Vec<String> {
        self.diagnostics.iter().map(ToString::to_string).chain(self.reasons.iter().cloned()).collect()
    }
}
