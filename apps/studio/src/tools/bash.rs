//! `bash`, in the workspace's sandbox.

use frontagent_agent::{Call, Output, Tool, ToolResult};
use frontagent_llm::Secrets;
use frontagent_mcp_kit::file::holds_secrets;
use frontagent_mcp_kit::shell::RunCommand;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Toolset;
use crate::error::Refusal;
use crate::limits::{BASH_TIMEOUT, MAX_CARD_FILES};
use crate::workspace::Workspace;

/// Run a command in the workspace. It has no network, and must end by itself within a minute.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Bash {
    command: String,
}

impl Tool<Toolset<'_>> for Bash {
    const NAME: &'static str = "bash";
    const CHANGES_THINGS: bool = true;

    async fn run(self, tools: &Toolset<'_>, call: Call<'_>) -> ToolResult {
        let list = |workspace: &Workspace| Ok(workspace.list().files);
        let before = tools.workspace.with(list).await?;
        let secrets = tools.workspace.with(secrets_in).await?;
        let timeout = Some(BASH_TIMEOUT.as_secs() * 1000);
        let ran =
            tools.call(RunCommand { command: self.command, timeout, ..Default::default() }).await?.typed;

        let mut changed = tools.workspace.with(list).await?;
        changed.retain(|(file, time)| {
            let old = before.binary_search_by(|(old, _)| old.path.cmp(&file.path)).map(|at| &before[at]);
            !old.is_ok_and(|(old, old_time)| old.size == file.size && old_time == time)
        });
        tools.link(&call, changed.into_iter().map(|(file, _)| file).take(MAX_CARD_FILES).collect());

        let ending = match ran.exit_code {
            Some(code) if !ran.timed_out => format!("[Exit code {code}]"),
            _ => format!("[Stopped after {} s]", BASH_TIMEOUT.as_secs()),
        };
        let text = format!("{}\n{ending}", call.budget.cut_start(&secrets.hide(ran.output.trim_end())));
        Ok(Output { is_error: ran.exit_code != Some(0), ..text.trim_start_matches('\n').into() })
    }
}

/// The values in the workspace's files of secrets, which a command may print.
fn secrets_in(workspace: &Workspace) -> Result<Secrets, Refusal> {
    let mut contents = Vec::new();
    for (file, _) in workspace.list().files {
        if holds_secrets(&file.path)
            && let Ok((bytes, _)) = workspace.read(&file.path)
        {
            contents.push(bytes);
        }
    }
    Ok(Secrets::in_files(contents, None))
}
