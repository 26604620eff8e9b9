//! Formatting the files that a run wrote, with the project's own formatter.

use frontagent_mcp_kit::file::is_lockfile;
use frontagent_mcp_kit::generated::is_generated;
use frontagent_mcp_kit::shell::RunCommand;
use frontagent_verify::limits::MAX_NAMED_FILES;
use frontagent_verify::shell::{as_argument, failure};

use crate::Error;
use crate::journal::Note;
use crate::session::Session;

impl Session {
    pub(super) async fn format_written_files(&self) -> Result<(), Error> {
        let Some(formatter) = self.scan().format else { return Ok(()) };
        for files in self.files_to_format().await?.chunks(MAX_NAMED_FILES) {
            self.approve_checks(&[&formatter]).await?;
            let arguments: Vec<_> = files.iter().map(|file| as_argument(file)).collect();
            let command = frontagent_workspace::Scan::with_arguments(&formatter, &arguments.join(" "));
            let turn = self.disk_turn().await;
            self.ledger.note(Note::Formatting { files: files.to_vec() })?;
            let ran = self.run_command(&turn, None, RunCommand { command, ..RunCommand::default() }).await?;
            self.mention_revert(&formatter, ran.reverted)?;
            if let Some(why) = failure(&formatter, &ran.state) {
                self.notice_once(format!("not every file was formatted: {why}"))?;
            }
        }
        Ok(())
    }

    /// A file that the user has edited since is theirs, and one that needed approval stays as it was approved.
    async fn files_to_format(&self) -> Result<Vec<String>, Error> {
        let changes = self.changes().await?;
        let written = self.progress().written.clone();
        let is_ours = |path: &String| {
            written.contains(path)
                && !changes.conflicts.contains(path)
                && self.project.approval_rule(path).is_none()
                && self.project.protection(path).is_none()
        };
        let is_source = |path: &String| {
            self.project.root.join(path).is_file() && !is_lockfile(path) && !is_generated(path)
        };
        Ok(changes.changed.iter().filter(|path| is_ours(path) && is_source(path)).cloned().collect())
    }
}
