//! A dry run: files are generated and gated as ever, and kept in memory.

use std::collections::BTreeMap;
use std::path::Path;

use frontagent_mcp_kit::file::holds_secrets;
use frontagent_text::unified_diff;

use crate::context::Context;
use crate::execute::{Executor, Stage, StepOutputs, Writer};
use crate::lint::lint_given;
use crate::verify::{Verification, guard_baseline, guard_check};
use crate::{CheckOutcome, Error, FileDiff, Plan};

pub(super) async fn pretend(
    context: &Context,
    plan: Plan,
    writer: Option<&dyn Writer>,
    verification: &mut Verification,
) -> Result<(), Error> {
    let plan = lint_given(context, plan)?;
    let before = guard_baseline(context.project());
    let failed = Executor::new(context, &plan, Stage::Change, writer, &StepOutputs::default()).run().await?;
    if let Some(first) = failed.into_iter().next() {
        return Err(Error::Failed(first.error));
    }
    plan.promise_packages(&mut context.workspace.guard());
    verification.results.push(guard_check(context, &before));
    if verification.with(CheckOutcome::Failed).is_some() {
        return Err(Error::Failed("the guard fails".to_owned()));
    }
    Ok(())
}

/// Compares with the real project at `root`, to which the files of a `template` would be new as well.
pub(super) fn diffs(context: &Context, root: &Path, template: &[(String, String)]) -> Vec<FileDiff> {
    let mut files: BTreeMap<_, _> =
        template.iter().map(|(path, text)| (path.clone(), Some(text.clone()))).collect();
    files.extend(context.workspace.pretended_files());
    let mut diffs = Vec::new();
    for (path, new) in files {
        let old = std::fs::read_to_string(root.join(&path)).ok();
        if old == new {
            continue;
        }
        let diff = unified_diff(&old.unwrap_or_default(), &new.unwrap_or_default(), 3);
        diffs.push(FileDiff::new(path.clone(), if holds_secrets(&path) { String::new() } else { diff }));
    }
    diffs
}
