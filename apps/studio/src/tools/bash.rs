//! `bash`, in the workspace's sandbox.

use frontagent_agent::{Call, Output, Tool, ToolError, ToolResult};
use frontagent_llm::Secrets;
use frontagent_mcp_kit::file::holds_secrets;
use frontagent_mcp_kit::shell::{CommandState, RunCommand};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Toolset;
use crate::error::Refusal;
use crate::limits::{BASH_TIMEOUT, BASH_WATCH_PERIOD, MAX_CARD_FILES, MAX_WORKSPACE_BYTES};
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
        let ran = run_within_quota(tools, self.command).await?;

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

/// A command that takes the workspace past its limit or the user's is ended, and what it added is cut back.
async fn run_within_quota(tools: &Toolset<'_>, command: String) -> Result<CommandState, ToolError> {
    let free = tools.ensure_room(0).await?;
    let measure = || tools.workspace.with(|workspace| Ok(workspace.bytes()));
    let most = MAX_WORKSPACE_BYTES.min(measure().await?.saturating_add(free));
    let old_sizes = tools.workspace.with(|workspace| Ok(workspace.sizes())).await?;

    let timeout = Some(BASH_TIMEOUT.as_secs() * 1000);
    let running = tools.call(RunCommand { command, timeout, ..Default::default() });
    let overflow = async {
        while measure().await.is_ok_and(|bytes| bytes <= most) {
            tokio::time::sleep(BASH_WATCH_PERIOD).await;
        }
    };
    let ran = tokio::select! {
        ran = running => Some(ran?.typed),
        () = overflow => None,
    };
    if let Some(ran) = ran
        && measure().await? <= most
    {
        return Ok(ran);
    }

    tools.stop_shell().await;
    tools.workspace.with(move |workspace| workspace.shrink_to(most, &old_sizes)).await?;
    Err(format!(
        "The command was ended, as the workspace has room for only {} MiB. The largest of what it wrote was removed.",
        most >> 20
    )
    .into())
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
