//! A review of a diff: what the guard finds new, and what a model finds that can be placed in the code.

mod diff;
mod finding;

use std::sync::Arc;

use frontagent_guard::Guard;
use frontagent_llm::{Message, Request, structured};
use futures::{StreamExt, TryStreamExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::diff::ChangedFile;
use self::finding::Claim;
pub use self::finding::{Dropped, Finding};
use crate::journal::Ledger;
use crate::limits::MAX_PLAN_ATTEMPTS;
use crate::session::Session;
use crate::{CheckOptions, Diagnostic, Error, Host, RunOptions, Severity, Usage};

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Review {
    /// The commit that the working tree was compared with.
    pub base: String,
    pub files: Vec<String>,
    /// The guard's new errors.
    pub diagnostics: Vec<Diagnostic>,
    /// The model's, worst first.
    pub findings: Vec<Finding>,
    pub dropped: Vec<Dropped>,
    pub summary: String,
    /// The lowest of any part of the diff. `None` if no model read it.
    pub scores: Option<Scores>,
    /// Changed files that no model read, each with why.
    pub unread: Vec<String>,
    /// Why the model's review is missing, if one was due.
    pub model_error: Option<String>,
    pub usage: Usage,
}

/// From 1 to 10.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Scores {
    pub quality: u8,
    pub performance: u8,
    pub accessibility: u8,
    pub security: u8,
}

#[derive(Deserialize, JsonSchema)]
struct Opinion {
    findings: Vec<Claim>,
    summary: String,
    scores: Scores,
}

impl Scores {
    pub fn named(self) -> [(&'static str, u8); 4] {
        [
            ("quality", self.quality),
            ("performance", self.performance),
            ("accessibility", self.accessibility),
            ("security", self.security),
        ]
    }

    fn lowest(self, other: Self) -> Self {
        Self {
            quality: self.quality.min(other.quality),
            performance: self.performance.min(other.performance),
            accessibility: self.accessibility.min(other.accessibility),
            security: self.security.min(other.security),
        }
    }
}

impl Review {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
            || self.findings.iter().any(|finding| finding.severity == Severity::Error)
    }

    /// A run that mends its errors and warnings. `None` if there are none.
    pub fn as_task(&self) -> Option<(String, Vec<String>)> {
        let mendable = self.diagnostics.iter().filter(|found| found.is_error() && found.excerpt.is_some());
        let guard = mendable.map(|found| (found.file.clone(), format!("\n- {found}")));
        let model = self.findings.iter().filter(|finding| finding.severity > Severity::Note).map(|finding| {
            (
                finding.file.clone(),
                format!("\n- {}:{}: {} Fix: {}", finding.file, finding.line, finding.message, finding.fix),
            )
        });
        let (mut files, list): (Vec<_>, String) = guard.chain(model).unzip();
        files.sort();
        files.dedup();
        (!files.is_empty()).then(|| (format!("Fix these findings of a code review:{list}"), files))
    }
}

/// Reviews the working tree against `revision`. Of `options`, the model, the jobs, the budget and the spec count.
pub async fn review(host: Host, options: RunOptions, revision: &str) -> Result<Review, Error> {
    let ledger = Arc::new(Ledger::new(&host, false));
    let session = Session::open(host, options, ledger)?;
    let base = diff::base(&session.project, revision)?;
    let files = diff::changed_files(&session.project, &base)?;
    let diagnostics = session.new_diagnostics(&base, &files)?;
    session.review_files(&files, Review { base, diagnostics, ..Review::default() }).await
}

/// Reviews every source file, as if it were new. It needs no git.
pub async fn review_whole(host: Host, options: RunOptions) -> Result<Review, Error> {
    let ledger = Arc::new(Ledger::new(&host, false));
    let session = Session::open(host, options, ledger)?;
    let paths = session.guard().sources();
    let files: Vec<_> =
        paths.into_iter().map(|path| diff::changed_file(&session.project, path, None)).collect();
    session.review_files(&files, Review { diagnostics: session.guard_baseline(), ..Review::default() }).await
}

impl Session {
    /// Adds the model's part to `review`.
    async fn review_files(&self, files: &[ChangedFile], mut review: Review) -> Result<Review, Error> {
        let unread =
            files.iter().filter_map(|file| Some(format!("{}: {}", file.path, file.lines.as_ref().err()?)));
        (review.files, review.unread) =
            (files.iter().map(|file| file.path.clone()).collect(), unread.collect());
        if files.iter().any(|file| file.lines.as_ref().is_ok_and(|lines| !lines.is_empty())) {
            match self.until_cancelled(self.opinions(files)).await {
                Ok(opinions) => self.take_in(opinions, &mut review),
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                Err(error) => review.model_error = Some(error.to_string()),
            }
        }
        review.usage = self.progress().usage;
        Ok(review)
    }

    fn new_diagnostics(&self, base: &str, files: &[ChangedFile]) -> Result<Vec<Diagnostic>, Error> {
        let options = CheckOptions {
            since: Some(base.to_owned()),
            sdd: self.options.sdd.clone(),
            ..CheckOptions::default()
        };
        let now = crate::check(&self.project.root, &options)?.diagnostics;
        let mut earlier = Guard::new(&self.project.root, self.project.spec.clone());
        files.iter().for_each(|file| file.old.iter().for_each(|old| earlier.assume(&file.path, old)));
        let is_new = |path: &String| files.iter().any(|file| file.path == *path && file.old.is_none());
        let faulty: std::collections::BTreeSet<_> = now
            .iter()
            .map(|found| found.file.clone())
            .filter(|path| !is_new(path) && earlier.covers(path))
            .collect();
        Ok(Diagnostic::new_errors(&earlier.check(&Vec::from_iter(faulty)), now))
    }

    async fn opinions(&self, files: &[ChangedFile]) -> Result<Vec<Opinion>, Error> {
        let model = self.model()?;
        let mut system = format!(
            "{}{}{}",
            include_str!("review.md"),
            self.scan().description(!model.is_compact()),
            self.guidance(model)
        );
        if let Some(skill) = self
            .skill_text("code-review")
            .filter(|text| !model.is_compact() && model.skill_room().admits(text))
        {
            system += &format!(
                "\n\nThe team's rules for a review follow. The reply is JSON all the same.\n{skill}"
            );
        }
        let parts = diff::parts(files, || model.results_room());
        let asks: Vec<_> = parts.into_iter().map(|part| self.opinion(&system, part)).collect();
        futures::stream::iter(asks).buffered(self.options.jobs.max(1)).try_collect().await
    }

    async fn opinion(&self, system: &str, part: String) -> Result<Opinion, Error> {
        let mut schema = structured::strict_schema::<Opinion>();
        for score in schema["properties"]["scores"]["properties"]
            .as_object_mut()
            .into_iter()
            .flat_map(|scores| scores.values_mut())
        {
            *score = serde_json::json!({ "type": "integer", "enum": Vec::from_iter(1..=10) });
        }
        let (opening, mut fault) =
            (vec![Message::System(system.to_owned()), Message::User(part)], String::new());
        for attempt in 0..MAX_PLAN_ATTEMPTS {
            let mut messages = opening.clone();
            messages[1]
                .text_mut()
                .extend((attempt > 0).then(|| format!("\nAn earlier reply was refused: {fault}.")));
            let request =
                Request { purpose: "review", messages, schema: Some(schema.clone()), ..Request::default() };
            let reply = self.ask_model(request, attempt).await?;
            fault = match structured::parse::<Opinion>(&reply.text, &schema) {
                _ if reply.cut_off => "it was cut off; give fewer and shorter findings".to_owned(),
                Ok(opinion) if opinion.scores.named().iter().all(|(_, score)| (1..=10).contains(score)) => {
                    return Ok(opinion);
                }
                Ok(_) => "each score must be from 1 to 10".to_owned(),
                Err(fault) => fault,
            };
        }
        Err(Error::Failed(format!("the model gave no review that can be read: {fault}")))
    }

    fn take_in(&self, opinions: Vec<Opinion>, review: &mut Review) {
        review.scores = opinions.iter().map(|opinion| opinion.scores).reduce(Scores::lowest);
        review.summary = opinions.iter().map(|opinion| opinion.summary.trim()).collect::<Vec<_>>().join("\n");
        for claim in opinions.into_iter().flat_map(|opinion| opinion.findings) {
            match self.place(claim) {
                Ok(finding) if review.findings.contains(&finding) => {}
                Ok(finding) => review.findings.push(finding),
                Err(dropped) => review.dropped.push(dropped),
            }
        }
        review.findings.sort_by(|a, b| (b.severity, &a.file, a.line).cmp(&(a.severity, &b.file, b.line)));
    }
}
