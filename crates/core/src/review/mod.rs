//! A review of a diff: what the guard finds new, and what a model finds that can be placed in the code.

mod diff;
mod finding;

use std::future::ready;

use frontagent_guard::Guard;
use frontagent_llm::{AskError, Message, Request, TokenBudget, ask_for, structured};
use futures::{StreamExt, TryStreamExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::diff::ChangedFile;
use self::finding::Claim;
pub use self::finding::{Dropped, Finding};
use crate::context::Context;
use crate::limits::{MAX_PLAN_ATTEMPTS, MAX_REVIEW_PART_TOKENS, SECTION_SHARE, SKILLS_SHARE};
use crate::log::RunLog;
use crate::prompt::text::paragraphs;
use crate::prompt::{guidance, overview, skills};
use crate::verify::guard_baseline;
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
    let log = RunLog::new(&host);
    let context = Context::open(host, options, log)?;
    let base = diff::base(context.project(), revision)?;
    let files = diff::changed_files(context.project(), &base)?;
    let diagnostics = new_diagnostics(&context, &base, &files)?;
    add_opinions(&context, &files, Review { base, diagnostics, ..Review::default() }).await
}

/// Reviews every source file, as if it were new. It needs no git.
pub async fn review_whole(host: Host, options: RunOptions) -> Result<Review, Error> {
    let log = RunLog::new(&host);
    let context = Context::open(host, options, log)?;
    let paths = context.workspace.guard().sources();
    let files: Vec<_> =
        paths.into_iter().map(|path| diff::changed_file(context.project(), path, None)).collect();
    add_opinions(
        &context,
        &files,
        Review { diagnostics: guard_baseline(context.project()), ..Review::default() },
    )
    .await
}

/// Adds the model's part to `review`.
async fn add_opinions(context: &Context, files: &[ChangedFile], mut review: Review) -> Result<Review, Error> {
    for file in files {
        review.files.push(file.path.clone());
        if let Err(why) = &file.lines {
            review.unread.push(format!("{}: {why}", file.path));
        }
    }
    if files.iter().any(|file| file.lines.as_ref().is_ok_and(|lines| !lines.is_empty())) {
        match context.until_cancelled(opinions(context, files)).await {
            Ok(opinions) => take_in(context, opinions, &mut review),
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => review.model_error = Some(error.to_string()),
        }
    }
    review.usage = context.log.usage();
    Ok(review)
}

fn new_diagnostics(context: &Context, base: &str, files: &[ChangedFile]) -> Result<Vec<Diagnostic>, Error> {
    let options = CheckOptions {
        since: Some(base.to_owned()),
        sdd: context.options.sdd.clone(),
        ..CheckOptions::default()
    };
    let now = crate::check::check(&context.project().root, &options)?.diagnostics;
    let mut earlier = Guard::new(&context.project().root, context.project().spec.clone());
    files.iter().for_each(|file| file.old.iter().for_each(|old| earlier.assume(&file.path, old)));
    let is_new = |path: &String| files.iter().any(|file| file.path == *path && file.old.is_none());
    let faulty: std::collections::BTreeSet<_> = now
        .iter()
        .map(|found| found.file.clone())
        .filter(|path| !is_new(path) && earlier.covers(path))
        .collect();
    Ok(Diagnostic::new_errors(&earlier.check(&Vec::from_iter(faulty)), now))
}

async fn opinions(context: &Context, files: &[ChangedFile]) -> Result<Vec<Opinion>, Error> {
    context.model()?;
    let mut parts = vec![
        include_str!("review.md").to_owned(),
        context.budget(SECTION_SHARE).head(&overview::packages(context)).to_owned(),
        guidance::rules(context, context.budget(SECTION_SHARE)),
        guidance::lessons(context.project(), context.budget(SECTION_SHARE)),
    ];
    if let Some(skill) = skills::read(context, "code-review")
        && context.budget(SKILLS_SHARE).admit(&skill)
    {
        parts.push(format!("The team's rules for a review follow. The reply is JSON all the same.\n{skill}"));
    }
    let system = paragraphs(parts);
    let budget = TokenBudget::new((context.context_tokens() / 5).min(MAX_REVIEW_PART_TOKENS));
    let asks: Vec<_> =
        diff::parts(files, &budget).into_iter().map(|part| opinion(context, &system, part)).collect();
    futures::stream::iter(asks).buffered(context.options.jobs.max(1)).try_collect().await
}

async fn opinion(context: &Context, system: &str, part: String) -> Result<Opinion, Error> {
    let mut schema = structured::strict_schema::<Opinion>();
    let scores = schema["properties"]["scores"]["properties"].as_object_mut();
    for score in scores.into_iter().flat_map(|scores| scores.values_mut()) {
        *score = serde_json::json!({ "type": "integer", "enum": Vec::from_iter(1..=10) });
    }
    let messages = vec![Message::System(system.to_owned()), Message::User(part)];
    let request = Request { purpose: "review", messages, schema: Some(schema), ..Request::default() };
    let accept = |opinion: Opinion| {
        let is_in_range = opinion.scores.named().iter().all(|(_, score)| (1..=10).contains(score));
        ready(if is_in_range { Ok(opinion) } else { Err("each score must be from 1 to 10".to_owned()) })
    };
    ask_for(context.model()?, request, MAX_PLAN_ATTEMPTS, accept).await.map_err(|error| match error {
        AskError::Model(error) => error.into(),
        AskError::Unusable(fault) => {
            Error::Failed(format!("the model gave no review that can be read: {fault}"))
        }
    })
}

fn take_in(context: &Context, opinions: Vec<Opinion>, review: &mut Review) {
    review.scores = opinions.iter().map(|opinion| opinion.scores).reduce(Scores::lowest);
    review.summary = opinions.iter().map(|opinion| opinion.summary.trim()).collect::<Vec<_>>().join("\n");
    for claim in opinions.into_iter().flat_map(|opinion| opinion.findings) {
        match finding::place(context, claim) {
            Ok(finding) if review.findings.contains(&finding) => {}
            Ok(finding) => review.findings.push(finding),
            Err(dropped) => review.dropped.push(dropped),
        }
    }
    review.findings.sort_by(|a, b| (b.severity, &a.file, a.line).cmp(&(a.severity, &b.file, b.line)));
}
