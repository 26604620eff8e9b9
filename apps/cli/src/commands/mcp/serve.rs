//! FrontAgent as an MCP server, to which another client can hand a whole task.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::{Context, ensure};
use clap::Args;
use console::Style;
use frontagent_core::review::Review;
use frontagent_core::{CheckOptions, Query, RunOptions, RunReport, Status};
use frontagent_mcp_kit::{Call, Effect, Outcome, Reply, ToolCall, Toolbox, locked};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::RwLock;
use tokio_util::sync::CancellationToken;

use super::verify::Verify;
use crate::commands::driver::{Driver, DrivingArgs};
use crate::commands::run::BoundsArgs;
use crate::{Exit, render, settings};

#[derive(Args)]
#[command(mut_arg("json", |flag| flag.hide(true)))]
pub(crate) struct ServeArgs {
    #[command(flatten)]
    bounds: BoundsArgs,
    #[command(flatten)]
    driving: DrivingArgs,
}

struct Agent {
    project: PathBuf,
    args: ServeArgs,
    closing: CancellationToken,
    /// Each call holds it for reading, so that the end can wait for them all.
    at_work: RwLock<()>,
}

/// Hand over a whole front-end task. FrontAgent plans it, writes it, runs the project's checks, and proves the
/// result in a real browser. It can take minutes. Returns the diff and what was and was not checked.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Run {
    /// What to do, in plain words, with all that matters; it sees nothing else of this conversation
    task: String,
    /// Files and folders to look at first
    #[serde(default)]
    files: Vec<String>,
    /// Have an architect write a spec and tests, and a coder pass them
    #[serde(default)]
    team: bool,
    /// Show the diff, and change nothing
    #[serde(default)]
    dry_run: bool,
}

/// Find syntax errors, invented imports, exports and packages, and breaches of sdd.yaml. Quick, and needs no model.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Check {
    /// Files and folders; by default the whole project
    #[serde(default)]
    paths: Vec<PathBuf>,
    /// Only what has changed since this git revision
    since: Option<String>,
}

/// Review the project's changes for quality, performance, accessibility and security.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ReviewChanges {
    /// Such as main; by default, what isn't committed is reviewed
    rev: Option<String>,
}

/// Search the team's documents and reference code. Returns passages with their files and lines.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RagQuery {
    query: String,
}

macro_rules! tools {
    ($($call:ty: $name:literal, $effect:ident -> $output:ty;)*) => {$(
        impl ToolCall for $call {
            const NAME: &'static str = $name;
            const EFFECT: Effect = Effect::$effect;
            type Output = $output;
        }
    )*};
}

tools! {
    Run: "run", Destructive -> RunReport;
    Verify: "verify", Additive -> Value;
    Check: "check", ReadOnly -> Value;
    ReviewChanges: "review", ReadOnly -> Review;
    RagQuery: "rag_query", ReadOnly -> Value;
}

pub(super) async fn serve(project: &Path, args: ServeArgs) -> anyhow::Result<Exit> {
    console::set_colors_enabled(false);
    let agent = Arc::new(Agent {
        project: project.to_owned(),
        args,
        closing: CancellationToken::new(),
        at_work: RwLock::new(()),
    });
    let served = Toolbox::new("frontagent", agent.clone())
        .blocking_tool(|agent, run, call| agent.work(agent.run(run, call)))
        .blocking_tool(|agent, verify, call| agent.work(agent.verify(verify, call)))
        .blocking_tool(|agent, check, _| agent.check(check))
        .blocking_tool(|agent, review, call| agent.work(agent.review(review, call)))
        .blocking_tool(|agent, query, call| agent.work(agent.rag_query(query, call)))
        .serve_stdio()
        .await;
    agent.closing.cancel();
    drop(agent.at_work.write().await);
    served.map(|()| Exit::Done)
}

impl Agent {
    /// On the call's own thread, so that a run winds up even if its call is dropped.
    fn work<T>(&self, work: impl Future<Output = T>) -> T {
        let _at_work = self.at_work.blocking_read();
        tokio::runtime::Handle::current().block_on(work)
    }

    /// Its events become the call's progress, and the call's end cancels it.
    async fn driver(&self, call: &Call) -> anyhow::Result<(Driver, tokio_util::sync::DropGuard)> {
        let mut args = self.args.driving.clone();
        args.yes = true;
        let mut driver = Driver::unheard(&self.project, &args, None).await?;
        let (status, cancel) = (Arc::new(Mutex::new(None)), self.closing.child_token());
        let (latest, watched, cancelled) = (status.clone(), call.clone(), cancel.clone());
        call.show_status(move || locked(&latest).clone());
        driver.listen(move |event| {
            render::status(event).into_iter().for_each(|line| *locked(&status) = Some(line))
        });
        tokio::spawn(async move {
            cancelled.run_until_cancelled(watched.cancelled()).await.inspect(|()| cancelled.cancel())
        });
        driver.host.cancel = cancel.clone();
        Ok((driver, cancel.drop_guard()))
    }

    async fn run(&self, run: Run, call: &Call) -> Outcome<RunReport> {
        ensure!(!(run.team && run.dry_run), "a team runs its tests, so it has no dry run");
        // A question can't be put halfway through a call in every revision, so there is one, at the start.
        if !self.args.driving.yes && !run.dry_run {
            ensure!(
                call.can_ask(),
                "a run needs approval, and this client can't ask. Start the server with `mcp serve --yes`"
            );
            let place = self.project.canonicalize()?;
            let question = format!(
                "Let FrontAgent change files and run commands in {} for this task?\n\n{}",
                place.display(),
                run.task
            );
            ensure!(call.confirm(question).await?, "the user declined this run");
        }
        let ((driver, _watch), started) = (self.driver(call).await?, Instant::now());
        let mut options = self.args.bounds.applied(driver.options(&run.task));
        (options.files, options.dry_run) = (run.files, run.dry_run);
        options.team = run.team.then(|| settings::team(&self.project)).transpose()?;
        let report = frontagent_core::run(driver.host.clone(), options).await.map_err(with_help)?;
        let error = report.error.iter().map(|error| render::labelled("Error", &Style::new(), error));
        let lines: Vec<_> = [render::verdict(&report, started.elapsed())]
            .into_iter()
            .chain(error)
            .chain([render::report(&report)])
            .collect();
        let has_failed = !matches!(report.status, Status::Succeeded | Status::Unverified);
        Ok(Reply::new(lines.join("\n"), report).failed_if(has_failed))
    }

    async fn verify(&self, verify: Verify, call: &Call) -> Outcome<Value> {
        let bounds = self.args.bounds.applied(RunOptions::default());
        verify.run(&self.project, &bounds, self.args.driving.allow_writes, call, &self.closing).await
    }

    fn check(&self, check: Check) -> Outcome<Value> {
        let mut options = CheckOptions::default();
        (options.paths, options.since, options.sdd) =
            (check.paths, check.since, self.args.bounds.sdd.clone());
        let report = frontagent_core::check(&self.project, &options)?;
        Ok(Reply::new(render::findings::for_people(&report), serde_json::to_value(report)?))
    }

    async fn review(&self, review: ReviewChanges, call: &Call) -> Outcome<Review> {
        let ((driver, _watch), revision) =
            (self.driver(call).await?, review.rev.as_deref().unwrap_or("HEAD"));
        let options = self.args.bounds.applied(driver.options(""));
        let review = frontagent_core::review::review(driver.host.clone(), options, revision).await?;
        Ok(Reply::new(render::review::for_people(&review, revision), review))
    }

    async fn rag_query(&self, RagQuery { query }: RagQuery, call: &Call) -> Outcome<Value> {
        ensure!(!query.trim().is_empty(), "the query is empty");
        let (driver, _watch) = self.driver(call).await?;
        let retriever = driver
            .host
            .retriever
            .as_ref()
            .context("this project has no knowledge. Put files in knowledge/")?;
        let found = driver
            .host
            .cancel
            .run_until_cancelled(retriever.retrieve(&Query::new(query)))
            .await
            .context("cancelled")?;
        let passages = found.passages.iter().map(|passage| format!("{passage}\n{}", passage.text));
        let nothing = found.passages.is_empty().then(|| "Nothing matches.".to_owned());
        let parts: Vec<_> = passages.chain(nothing).chain(found.warnings).collect();
        Ok(Reply::new(parts.join("\n\n"), json!({ "results": found.passages })))
    }
}

fn with_help(error: frontagent_core::Error) -> anyhow::Error {
    match error {
        frontagent_core::Error::NoModel => anyhow::anyhow!(settings::no_model_help()),
        other => other.into(),
    }
}
