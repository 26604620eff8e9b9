use frontagent_agent::{Call, Tool, ToolResult};
use frontagent_llm::TokenBudget;
use frontagent_mcp_kit::shell::CommandState;
use frontagent_workspace::shell;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::toolbox::{Access, Toolbox, step_of};
use super::verify::check_as_it_is;
use crate::context::Context;
use crate::lint::{Work, lint_call};
use crate::prompt::text::excerpt;
use crate::{Check, execute};

/// Run a shell command in the project, such as an install or a test.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct RunCommand {
    command: String,
    /// Leave it running, as for a mock backend, until your turn ends. See read_output
    #[serde(default)]
    background: bool,
    /// A regular expression for the output which means that it is ready. Implies background
    wait_for: Option<String>,
}

impl Tool<Toolbox> for RunCommand {
    const NAME: &str = "run_command";
    const CHANGES_THINGS: bool = true;

    async fn run(self, toolbox: &Toolbox, call: Call<'_>) -> ToolResult {
        let context = &*toolbox.context;
        if toolbox.access == Access::Explore
            && let Some(check) = check_run_by(context, &self.command)
        {
            return check_as_it_is(toolbox, vec![check], call.budget).await;
        }
        toolbox.begin_change().await?;
        let params =
            json!({ "command": self.command, "background": self.background, "waitFor": self.wait_for });
        let plan = lint_call(context, step_of(&call, params)).await?;
        let mut state = None;
        if let Work::Command { command, install } = &plan.work[0] {
            state = execute::run_command(context, plan.id(0), command, install, true).await?;
        }
        if state.as_ref().is_some_and(|state| state.running) {
            toolbox.background.add(&self.command);
        }
        let output = match &state {
            Some(state) => shown_output(context, state, call.budget).await,
            None => String::new(),
        };
        if let Some(state) = &state
            && let Some(failure) = shell::failure(&self.command, state)
        {
            return Err(format!("{}\n{output}", failure.lines().next().unwrap_or_default()).into());
        }
        toolbox.gathered().done.extend(plan.work);
        Ok(if output.is_empty() { "It succeeded, and printed nothing.".into() } else { output.into() })
    }
}

/// Returns the check that `line` is the command of, as `npm test` is of the tests.
fn check_run_by(context: &Context, line: &str) -> Option<Check> {
    let scan = context.workspace.scan();
    let bare = |line: &str| line.trim().trim_start_matches("CI=true ").replace(" run ", " ");
    let checks = [Check::Types, Check::Lint, Check::Build, Check::Tests];
    checks.into_iter().find(|check| check.command_in(&scan).map(bare) == Some(bare(line)))
}

async fn shown_output(context: &Context, state: &CommandState, budget: TokenBudget) -> String {
    let log = context.secrets().hide(&shell::whole_log(&context.workspace.servers, state).await);
    let id = &state.id;
    let is_whole = log.len() <= budget.bytes();
    let mut text = excerpt(&log, budget);
    if !is_whole {
        text += &format!(
            "\n[That is a part of {} bytes. read_output with id {id} and an offset has the rest.]",
            log.len()
        );
    }
    if state.running {
        text += &format!("\n[It is running, with the id {id}.]");
    }
    text.trim().to_owned()
}
