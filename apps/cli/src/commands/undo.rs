//! `undo` and `redo`.

use std::path::Path;
use std::sync::Arc;

use console::Style;
use frontagent_core::{Host, UndoOptions, Undone};
use frontagent_text::first_few;

use crate::args::{RedoArgs, UndoArgs};
use crate::render::{Output, Progress};
use crate::{Exit, render};

pub(crate) async fn undo(project: &Path, args: UndoArgs) -> anyhow::Result<Exit> {
    let undone = frontagent_core::undo(host(project), options(args.run, args.force)).await?;
    Ok(tell_undone(project, &undone, "`frontagent redo`").print())
}

pub(crate) async fn redo(project: &Path, args: RedoArgs) -> anyhow::Result<Exit> {
    let redone = frontagent_core::redo(host(project), options(args.run, args.force)).await?;
    Ok(tell_redone(project, &redone).print())
}

fn host(project: &Path) -> Host {
    let mut host = super::host(project, Default::default());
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
pub(super) fn tell_undone(project: &Path, undone: &Undone, redo: &str) -> Output {
    let mut output =
        tell(project, undone, "Undone", &format!("run {}; {redo} takes that back", undone.run_id));
    let mut note = |text: &str| output.lines.push(render::labelled("Note", &Style::new().cyan(), text));
    if undone.restored_files.iter().any(|file| file.ends_with("package.json"))
        && project.join("node_modules").exists()
    {
        note("node_modules is as the run left it");
    }
    if let Some(branch) = &undone.branch {
        note(&format!("its commit on {branch} stays, so git shows the undoing as a change"));
    }
    output
}

pub(super) fn tell_redone(project: &Path, redone: &Undone) -> Output {
    tell(project, redone, "Redone", &format!("run {}", redone.run_id))
}

fn tell(project: &Path, outcome: &Undone, label: &str, success: &str) -> Output {
    let green = Style::new().green();
    let mut output = Output::default();
    for file in &outcome.restored_files {
        let label = if project.join(file).symlink_metadata().is_ok() { "Restored" } else { "Removed" };
        output.lines.push(render::labelled(label, &green, file));
    }
    if outcome.unrestored_files.is_empty() {
        output.lines.push(render::labelled(label, &green, success));
    } else {
        output.error = Some(format!(
            "run {} is only partly {}. There is no copy of these, so they stay as they are: {}",
            outcome.run_id,
            label.to_lowercase(),
            first_few(&outcome.unrestored_files)
        ));
    }
    output
}
