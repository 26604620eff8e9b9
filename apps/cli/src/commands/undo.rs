use std::path::Path;
use std::sync::Arc;

use console::Style;
use frontagent_core::{Host, UndoOptions};

use crate::approver::TerminalApprover;
use crate::args::UndoArgs;
use crate::{Exit, render};

pub(crate) async fn undo(project: &Path, args: UndoArgs) -> anyhow::Result<Exit> {
    let mut options = UndoOptions::default();
    (options.run_id, options.force) = (args.run, args.force);
    let undone =
        frontagent_core::undo(Host::local(project, Arc::new(TerminalApprover::default())), options).await?;
    let green = Style::new().green();
    for file in &undone.restored_files {
        render::print(&render::labelled(
            if project.join(file).exists() { "Restored" } else { "Removed" },
            &green,
            file,
        ));
    }
    render::print(&render::labelled("Undone", &green, &format!("run {}", undone.run_id)));
    Ok(Exit::Done)
}
