//! Formatting the files that a run wrote, with the project's own formatter.

use frontagent_mcp_kit::file::is_lockfile;
use frontagent_mcp_kit::generated::is_generated;
use frontagent_verify::limits::MAX_NAMED_FILES;
use frontagent_workspace::journal::Record;
use frontagent_workspace::shell::{as_argument, failure};
use frontagent_workspace::with_arguments;

use crate::Error;
use crate::context::Context;
use crate::gate::Gate;

pub(super) async fn format_written_files(context: &Context) -> Result<(), Error> {
    let Some(formatter) = context.workspace.scan().format else { return Ok(()) };
    for files in files_to_format(context).await?.chunks(MAX_NAMED_FILES) {
        context.user.approve_checks(vec![formatter.clone()]).await?;
        let arguments: Vec<_> = files.iter().map(|file| as_argument(file)).collect();
        let gate = Gate::enter(context).await;
        context.workspace.journal.record(Record::Formatting { files: files.to_vec() })?;
        let state = gate.run_check(&with_arguments(&formatter, &arguments.join(" "))).await?;
        if let Some(why) = failure(&formatter, &state) {
            context.log.notice_once(format!("not every file was formatted: {why}"))?;
        }
    }
    Ok(())
}

/// A file that the user has edited since is theirs, and one that needed approval stays as it was approved.
async fn files_to_format(context: &Context) -> Result<Vec<String>, Error> {
    let changes = context.workspace.changes().await?;
    let written = context.workspace.journal.state().written.clone();
    let is_ours = |path: &String| {
        written.contains(path)
            && !changes.conflicts.contains(path)
            && context.project().approval_rule(path).is_none()
            && context.project().protection(path).is_none()
    };
    let is_source = |path: &String| {
        context.project().root.join(path).is_file() && !is_lockfile(path) && !is_generated(path)
    };
    Ok(changes.changed.iter().filter(|path| is_ours(path) && is_source(path)).cloned().collect())
}
