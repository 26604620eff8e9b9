//! One file a command.

mod acp;
mod apps;
mod chat;
mod check;
mod doctor;
mod driver;
#[cfg(feature = "games")]
mod game;
mod history;
mod hooks;
mod info;
mod init;
mod mcp;
mod rag;
mod review;
mod run;
mod skill;
mod spec;
mod trust;
mod undo;
mod verify;

use std::path::Path;
use std::sync::Arc;

pub(crate) use acp::{AcpArgs, acp};
pub(crate) use chat::{ChatArgs, chat};
pub(crate) use check::check;
pub(crate) use doctor::doctor;
use frontagent_core::{Host, LocalLauncher};
use frontagent_mcp_kit::client::Servers;
use frontagent_mcp_kit::file::CreateFile;
#[cfg(feature = "games")]
pub(crate) use game::{GameCommand, game};
pub(crate) use history::{runs, show};
pub(crate) use hooks::{HooksCommand, hooks};
pub(crate) use info::info;
pub(crate) use init::init;
pub(crate) use mcp::{McpClient, ServeArgs, mcp};
pub(crate) use rag::{RagCommand, rag};
pub(crate) use review::{ReviewArgs, review};
pub(crate) use run::{ResumeArgs, RunArgs, resume, run};
pub(crate) use skill::{SkillCommand, skill};
pub(crate) use spec::{prompt, validate};
pub(crate) use trust::trust;
pub(crate) use undo::{redo, undo};
pub(crate) use verify::{VerifyArgs, verify};

use crate::approver::TerminalApprover;

fn host(project: &Path, approver: Arc<TerminalApprover>) -> Host {
    // Paths in a report then start with `.frontagent`, and not with `./`.
    let mut host = Host::local(project.strip_prefix(".").unwrap_or(project), approver);
    host.project = project.to_owned();
    host.skill_folders = crate::settings::skill_folders();
    host
}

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
