//! Judges a project against its base, and counts only what the change has added. It knows no model and no run.
//! Internal: this API may change in any release.
//!
//! [`verify`] runs the guard, the project's own scripts and a browser side by side. Every command and every browser
//! action goes through the MCP servers of a [`ServerPool`].

mod context;
mod guard;
mod judged_by;
pub mod limits;
mod locator;
mod monorepo;
mod options;
mod pages;
mod places;
mod report;
mod scripts;
pub mod server;
mod shard;
pub mod steps;
mod suggestion;

use std::sync::Arc;
use std::time::Duration;

use frontagent_mcp_kit::monorepo::{Monorepo, top_of};
use frontagent_workspace::{AppSettings, PackageChange, SETTINGS_FILE, Store, WorkspaceError};
use futures::future::join_all;

use crate::context::{Context, read_change};
pub use crate::guard::judge as judge_guard;
pub use crate::judged_by::spec_of;
pub use crate::locator::Locator;
pub use crate::options::{Base, Options, Placement, Progress};
pub use crate::pages::LiveApp;
pub use crate::places::ServerPool;
pub use crate::report::{
    Check, CheckOutcome, CheckResult, Evidence, PageReport, Problem, Report, Scene, UnseenPage, Verdict,
    ViewReport,
};
pub use crate::scripts::judge_tests;
pub use crate::shard::Shard;
pub use crate::suggestion::suggested_settings;

const SCRIPTS: [Check; 4] = [Check::Types, Check::Lint, Check::Build, Check::Tests];
const STORE_RETRY: Duration = Duration::from_millis(200);

/// The caller must stop the servers of `pool` afterwards, and also if it drops this future.
pub async fn verify(
    options: &Options,
    pool: &ServerPool,
    on_progress: &(dyn Fn(Progress) + Sync),
) -> Result<Report, WorkspaceError> {
    let temporary = temporary_folder()?;
    let store = open_store(options, temporary.path(), on_progress).await?;
    let change = read_change(options, &store).await?;
    let store = Arc::new(store);
    let is_idle = change.base.is_some() && change.files.is_empty() && !options.asks_beyond_the_change();
    let lacks_base = change.base.is_none() && matches!(options.base, Base::Git { .. });

    let mut report = match Monorepo::around(&options.root) {
        Some(_) if is_idle => Report::of_change(&change),
        Some(monorepo) => monorepo::verify(options, &monorepo, &change, &store, pool, on_progress).await?,
        None => {
            let part = PackageChange::of(&options.root, None, change);
            let context = Context::new(options, None, part, store, pool, on_progress)?;
            if is_idle {
                // A mistake in the settings is worth knowing before there is a change to verify.
                pages::Settings::read(&context)?;
                return Ok(Report::of_change(&context.change));
            }
            check_project(&context).await?
        }
    };
    if lacks_base {
        report.notes.insert(0, "the project has no commit to compare with, so every fault counts".to_owned());
    }
    report.evidence.keep_alive(temporary);
    Ok(report)
}

async fn check_project(context: &Context<'_>) -> Result<Report, WorkspaceError> {
    let options = context.options;
    let settings = pages::Settings::read(context)?;
    let mut report = Report::of_change(&context.change);
    let runner = scripts::Runner::new(context);
    if options.is_later_shard() {
        for check in [Check::Guard].into_iter().chain(SCRIPTS).filter(|check| options.runs(*check)) {
            let result = CheckResult::new(check, CheckOutcome::Skipped, "it runs in the first shard");
            context.tell(Progress::Finished(&result));
            report.checks.push(result);
        }
        report.add(Box::pin(pages::check(context, &settings, &runner)).await);
        context.store_passes().await;
        return Ok(report);
    }
    report.notes = loosened_settings(context);
    let scripts =
        SCRIPTS.into_iter().filter(|check| options.runs(*check)).map(|check| scripts::check(&runner, check));
    let (guard, scripts, pages) = if options.placement == Placement::OneAtATime {
        let guard = guard::check(context).await;
        let mut results = Vec::new();
        for script in scripts {
            results.push(script.await);
        }
        (guard, results, Box::pin(pages::check(context, &settings, &runner)).await)
    } else {
        tokio::join!(
            guard::check(context),
            join_all(scripts),
            Box::pin(pages::check(context, &settings, &runner))
        )
    };
    report.checks.extend(guard);
    report.checks.extend(scripts);
    report.add(pages);
    report.evidence.old_faulty_files = context.old_faulty_files();
    report.evidence.logs = context.take_logs();
    context.store_passes().await;
    Ok(report)
}

/// Visits the caller's server before a change, if no copy of the project could stand in for it afterwards.
pub async fn record_base(options: &Options, pool: &ServerPool) -> Result<(), WorkspaceError> {
    let temporary = temporary_folder()?;
    let store = open_store(options, temporary.path(), &|_| {}).await?;
    let context = Context::open(options, pool, store).await?;
    Box::pin(pages::record(&context, &pages::Settings::read(&context)?)).await;
    Ok(())
}

fn temporary_folder() -> Result<tempfile::TempDir, WorkspaceError> {
    let folder = tempfile::Builder::new().prefix("frontagent-").tempdir();
    folder.map_err(WorkspaceError::io("make a temporary folder"))
}

/// A cache that can't be written only costs time, so a temporary folder then stands in.
async fn open_store(
    options: &Options,
    temporary: &std::path::Path,
    on_progress: &(dyn Fn(Progress) + Sync),
) -> Result<Store, WorkspaceError> {
    let mut cache = options.cache.as_deref().unwrap_or(temporary);
    // The packages of a monorepo share their copies.
    let top = top_of(&options.root);
    let mut has_waited = false;
    loop {
        match Store::try_open(cache, &top) {
            Ok(Some(store)) => return Ok(store),
            Ok(None) if !has_waited => {
                has_waited = true;
                on_progress(Progress::Notice("waiting for another verify of this project"));
            }
            Ok(None) => tokio::time::sleep(STORE_RETRY).await,
            Err(_) if cache != temporary => cache = temporary,
            Err(error) => return Err(error),
        }
    }
}

fn loosened_settings(context: &Context) -> Vec<String> {
    let Some(earlier) = context.change.base.as_ref().and_then(AppSettings::of_tree) else {
        return Vec::new();
    };
    let Some(now) = AppSettings::of_tree(&context.change.tree) else {
        return vec![format!("{SETTINGS_FILE} can no longer be read")];
    };
    let loosened = now.loosened_since(&earlier);
    loosened.into_iter().map(|what| format!("{SETTINGS_FILE} checks less than in the base: {what}")).collect()
}
