//! The tool `verify` of `mcp serve`.

use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, anyhow};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use frontagent_core::{RunOptions, Sandbox};
use frontagent_mcp_kit::{Call, Outcome, Reply, locked};
use frontagent_sdd::Spec;
use frontagent_verify::{Placement, Problem, Progress, Report, ServerPool, steps};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tokio_util::sync::CancellationToken;

use crate::commands::verify::{VerifyArgs, options_for};
use crate::{render, settings};

/// Each costs the client's model a thousand tokens or more, and providers refuse a larger one.
const MOST_SCREENSHOTS: usize = 4;
const MOST_SCREENSHOT_BYTES: usize = 3_500_000;

/// Find what the uncommitted work broke. Runs the project's type check, linter, build and tests, and opens each page that
/// the change can reach in a real browser. Only new faults count. Returns each with its file and line, what looks
/// different, and screenshots. Call it before you say that a change works. It needs no model, and can take minutes.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Verify {
    /// Compare with this git revision, such as main; by default HEAD
    since: Option<String>,
    /// Every page and every test, not only those that the change can reach
    #[serde(default)]
    all: bool,
    /// Fail on any difference in how a page looks or reads, as for a refactor
    #[serde(default)]
    same: bool,
    /// What the browser must confirm, in order, such as {"open": "/cart"}, {"click": "Add"},
    /// {"type": "Email", "text": "a@b.c"}, {"expect": "1 item"} and {"mock": "POST /api/cart", "status": 200, "json": {}}
    #[serde(default)]
    steps: Vec<Map<String, Value>>,
}

struct Screenshot<'a> {
    caption: String,
    file: &'a Path,
}

impl Verify {
    /// `bounds` has the server's sandbox, deny list and spec.
    pub(super) async fn run(
        self,
        project: &Path,
        bounds: &RunOptions,
        allow_writes: bool,
        call: &Call,
        closing: &CancellationToken,
    ) -> Outcome<Value> {
        let launcher = settings::keyless_launcher()?;
        let mut args = VerifyArgs::default();
        args.since = self.since;
        args.all = self.all;
        args.same = self.same;
        args.allow_writes = allow_writes;
        let mut options = options_for(project, &args, &launcher.withheld_variables).await?;
        if !self.steps.is_empty() {
            options.steps = steps::parse(&self.steps).map_err(|why| anyhow!(why))?;
        }
        if let Some(file) = &bounds.sdd {
            options.spec = Arc::new(Spec::load(&project.join(file))?);
        }
        if bounds.sandbox == Sandbox::E2b {
            options.placement = Placement::OneAtATime;
        }

        let status = Arc::new(Mutex::new(None));
        let latest = status.clone();
        call.show_status(move || locked(&latest).clone());
        let show = |progress: Progress| match progress {
            Progress::Started(check) => *locked(&status) = Some(format!("Checking: {}", check.name())),
            Progress::Visited { done, known } => {
                *locked(&status) = Some(format!("Seen {done} of {known} pages"))
            }
            _ => {}
        };
        let pool = ServerPool::new(Arc::new(launcher), bounds.shell_arguments(), None);
        let outcome = tokio::select! {
            report = Box::pin(frontagent_verify::verify(&options, &pool, &show)) => Some(report),
            () = call.cancelled() => None,
            () = closing.cancelled() => None,
        };
        pool.stop_all().await;
        let report = outcome.context("cancelled")??;
        Ok(reply(&report, args.since.as_deref().unwrap_or("HEAD")))
    }
}

fn reply(report: &Report, base: &str) -> Reply<Value> {
    let mut text = render::verify::for_agent(report, base);
    let mut images = Vec::new();
    for Screenshot { caption, file } in screenshots(report) {
        if images.len() < MOST_SCREENSHOTS
            && let Ok(png) = std::fs::read(file)
            && png.len() <= MOST_SCREENSHOT_BYTES
        {
            images.push(BASE64_STANDARD.encode(png));
            text += &format!("\nImage {}: {caption}", images.len());
        }
    }
    let mut reply = Reply::new(text, render::verify::as_json(report));
    for image in images {
        reply = reply.with_image("image/png", image);
    }
    reply
}

/// The most telling come first: the pages with a problem, what the steps led to, and the pages that changed.
fn screenshots(report: &Report) -> Vec<Screenshot<'_>> {
    let problems: Vec<&Problem> = report.checks.iter().flat_map(|result| &result.problems).collect();
    let mut faulty = Vec::new();
    let mut changed = Vec::new();
    for page in &report.pages {
        let problem = problems.iter().find(|problem| problem.page_name() == Some(page.name()));
        let view = page.views.iter().find(|view| match problem {
            Some(problem) => problem.width.is_none_or(|width| width == view.width),
            None => !view.marks_after.is_empty(),
        });
        let Some(view) = view.or(page.views.first()) else { continue };
        let Some(file) = &view.after else { continue };
        let screenshot = Screenshot { caption: format!("{} at {} px", page.name(), view.width), file };
        if problem.is_some() {
            faulty.push(screenshot);
        } else if page.changed {
            changed.push(screenshot);
        }
    }
    for scene in &report.evidence.scenes {
        let caption = format!("after the steps, at {} px", scene.width);
        faulty.push(Screenshot { caption, file: &scene.png });
    }
    faulty.append(&mut changed);
    faulty
}
