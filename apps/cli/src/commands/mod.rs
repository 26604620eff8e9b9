//! One file a command.

mod check;
mod doctor;
mod info;
mod init;
mod mcp;
mod run;
mod spec;
mod undo;

use std::path::Path;
use std::sync::Arc;

pub(crate) use check::check;
pub(crate) use doctor::doctor;
use frontagent_core::LocalLauncher;
use frontagent_mcp_kit::client::Servers;
use frontagent_mcp_kit::file::CreateFile;
pub(crate) use info::info;
pub(crate) use init::init;
pub(crate) use mcp::{McpClient, mcp};
pub(crate) use run::run;
pub(crate) use spec::{prompt, validate};
pub(crate) use undo::undo;

/// Through the file server, like every change to a project.
async fn write_files(project: &Path, files: Vec<CreateFile>) -> anyhow::Result<()> {
    let servers = Servers::new(&project.canonicalize()?, Arc::new(LocalLauncher::default()));
    let written = async {
        for file in files {
            servers.call(file).await?;
        }
        Ok(())
    };
    let written = written.await;
    servers.stop_all().await;
    written
}
