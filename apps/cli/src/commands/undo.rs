use std::path::Path;
use std::sync::Arc;

use console::Style;
use frontagent_core::{UndoOptions, Undone};

use crate::approver::TerminalApprover;
use crate::args::UndoArgs;
use crate::render::Progress;
use crate::{Exit, render};

pub(crate) async fn undo(project: &Path, args: UndoArgs) -> anyhow::Result<Exit> {
    let mut options = UndoOptions::default();
    (options.run_id, options.force) = (args.run, args.force);
    let mut host = super::host(project, TerminalApprover::default());
    let progress = Progress::default();
    host.on_event = Arc::new(move |event| progress.show(event));
    tell(project, &frontagent_core::undo(host, options).await?);
    Ok(Exit::Done)
}

pub(super) fn tell(project: &Path, undone: &Undone) {
    let green = Style::new().green();
    for file in &undone.restored_files {
        render::print(&render::labelled(
            if project.join(file).exists() { "Restored" } else { "Removed" },
            &green,
            file,
        ));
    }
    render::print(&render::labelled("Undone", &green, &format!("run {}", undone.run_id)));
    if undone.restored_files.iter().any(|file| file == "package.json")
        && project.join("node_modules").exists()
    {
        render::print(&render::labelled("Note", &Style::new().cyan(), "node_modules is as the run left it"));
    }
    if let Some(branch) = &undone.branch {
        render::print(&render::labelled(
            "Note",
            &Style::new().cyan(),
            &format!("its commit on {branch} stays, so git shows the undoing as a change"),
        ));
    }
}
