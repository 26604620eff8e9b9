//! `undo` and `redo`.

use std::path::Path;
use std::sync::Arc;

use console::Style;
use frontagent_core::{Host, UndoOptions, Undone};
use frontagent_text::first_few;

use crate::approver::TerminalApprover;
use crate::args::{RedoArgs, UndoArgs};
use crate::render::Progress;
use crate::{Exit, render};

pub(crate) async fn undo(project: &Path, args: UndoArgs) -> anyhow::Result<Exit> {
    let undone = frontagent_core::undo(host(project), options(args.run, args.force)).await?;
    Ok(tell_undone(project, &undone, "`frontagent redo`"))
}

pub(crate) async fn redo(project: &Path, args: RedoArgs) -> anyhow::Result<Exit> {
    let redone = frontagent_core::redo(host(project), options(args.run, args.force)).await?;
    Ok(tell_redone(project, &redone))
}

fn host(project: &Path) -> Host {
    let mut host = super::host(project, TerminalApprover::default());
    let progress = Progress::default();
    host.on_event = Arc::new(move |event| progress.show(event));
    host
}

pub(super) fn options(run_id: Option<String>, force: bool) -> UndoOptions {
    let mut options = UndoOptions::default();
    options.run_id = run_id;
    options.force = force;
    options
}

/// `redo` is how to take the undo back.
pub(super) fn tell_undone(project: &Path, undone: &Undone, redo: &str) -> Exit {
    let exit = tell(project, undone, "Undone", &format!("run {}; {redo} takes that back", undone.run_id));
    let note = |text: &str| render::print(&render::labelled("Note", &Style::new().cyan(), text));
    if undone.restored_files.iter().any(|file| file.ends_with("package.json"))
        && project.join("node_modules").exists()
    {
        note("node_modules is as the run left it");
    }
    if let Some(branch) = &undone.branch {
        note(&format!("its commit on {branch} stays, so git shows the undoing as a change"));
    }
    exit
}

pub(super) fn tell_redone(project: &Path, redone: &Undone) -> Exit {
    tell(project, redone, "Redone", &format!("run {}", redone.run_id))
}

fn tell(project: &Path, outcome: &Undone, label: &str, success: &str) -> Exit {
    let green = Style::new().green();
    for file in &outcome.restored_files {
        let label = if project.join(file).symlink_metadata().is_ok() { "Restored" } else { "Removed" };
        render::print(&render::labelled(label, &green, file));
    }
    if outcome.unrestored_files.is_empty() {
        render::print(&render::labelled(label, &green, success));
        return Exit::Done;
    }
    render::print_error(&format!(
        "run {} is only partly {}. There is no copy of these, so they stay as they are: {}",
        outcome.run_id,
        label.to_lowercase(),
        first_few(&outcome.unrestored_files)
    ));
    Exit::Failed
}
