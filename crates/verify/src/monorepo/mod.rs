//! Verifying a monorepo: each package that the change can break is verified as a project of its own, and no other.

mod merge;
mod targets;

use std::sync::Arc;

use frontagent_mcp_kit::monorepo::Monorepo;
use frontagent_workspace::{Change, Store, WorkspaceError};

use self::merge::Merger;
use self::targets::{Target, targets};
use crate::context::Context;
use crate::{Check, CheckOutcome, CheckResult, Options, Progress, Report, ServerPool};

/// `change` is as the project at `options.root` sees it, and so is the report.
pub(crate) async fn verify(
    options: &Options,
    monorepo: &Monorepo,
    change: &Change,
    store: &Arc<Store>,
    pool: &ServerPool,
    on_progress: &(dyn Fn(Progress) + Sync),
) -> Result<Report, WorkspaceError> {
    let mut merger = Merger::new(options, monorepo, change);
    for Target { mut options, part } in targets(options, monorepo, change)? {
        // Nothing says which app the steps are for, so each tries them until they hold in one.
        if merger.have_steps_held() {
            options.steps.clear();
        }
        let folder = part.folder.clone();
        let pass_on = |progress: Progress| match progress {
            Progress::Finished(result) if result.check == Check::Acceptance => {}
            Progress::Finished(result) if result.outcome == CheckOutcome::Skipped => {}
            Progress::Finished(result) => {
                on_progress(Progress::Finished(&merger.of_package(&folder, result)))
            }
            progress => on_progress(progress),
        };
        let context = Context::new(&options, Some(monorepo), part, store.clone(), pool, &pass_on)
            .map_err(|error| in_package(&folder, error))?;
        let report = Box::pin(crate::check_project(&context)).await;
        drop(context);
        // The next package's checks use the same copies, and may want the same ports.
        pool.stop_all().await;
        merger.add(&folder, report.map_err(|error| in_package(&folder, error))?);
    }

    let report = merger.finish();
    let is_untold =
        |result: &&CheckResult| result.check == Check::Acceptance || result.outcome == CheckOutcome::Skipped;
    for result in report.checks.iter().filter(is_untold) {
        on_progress(Progress::Finished(result));
    }
    Ok(report)
}

fn in_package(folder: &str, error: WorkspaceError) -> WorkspaceError {
    match error {
        WorkspaceError::Input(why) if !folder.is_empty() => {
            WorkspaceError::Input(format!("in {folder}: {why}"))
        }
        error => error,
    }
}
