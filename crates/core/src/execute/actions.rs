//! The steps that write no file of their own. An agent's calls do the same through these.

use frontagent_mcp_kit::shell::{CommandState, RunCommand};
use frontagent_workspace::{Action, shell};
use serde_json::Value;

use crate::context::Context;
use crate::external::ToolAnswer;
use crate::gate::Gate;
use crate::lint::{Install, Work};
use crate::{ApprovalRequest, Error, Event, Step};

/// Moves or deletes, as `work` says.
pub(crate) async fn relocate(context: &Context, step: &Step, work: &Work) -> Result<(), Error> {
    let (words, action) = match work {
        Work::Move { from, to, overwrite } => (
            format!("Move {from} to {to}"),
            Action::Move { from: from.clone(), to: to.clone(), overwrite: *overwrite },
        ),
        Work::Delete(path) => (format!("Delete {path}"), Action::Delete(path.clone())),
        _ => return Err(Error::Failed(format!("{} moves no file", step.action))),
    };
    // A chat has no plan that the user has approved.
    if context.options.is_chat {
        context.user.approve(ApprovalRequest::Edit { action: words, diff: String::new() }).await?;
    }
    Gate::enter(context).await.apply(step.id(), action).await
}

/// A command that fails is no error here. It returns `None` for an install that the environment has done.
pub(crate) async fn run_command(
    context: &Context,
    step_id: &str,
    command: &RunCommand,
    install: &Install,
    needs_approval: bool,
) -> Result<Option<CommandState>, Error> {
    let line = &command.command;
    if install.is_all && context.host.environment.is_some() {
        if install.to_look_up.len() != install.packages.len() {
            return Err(Error::Failed(format!(
                "`{line}` can't run here: install packages of the registry, by name"
            )));
        }
        let action = Action::Install { line: line.clone(), packages: install.to_look_up.clone() };
        Gate::enter(context).await.apply(step_id, action).await?;
        return Ok(None);
    }
    if needs_approval {
        let shown = match &command.working_directory {
            Some(folder) => format!("cd {} && {line}", shell::quoted(folder)),
            None => line.clone(),
        };
        context.user.approve(ApprovalRequest::Command { command: shown }).await?;
    }
    Ok(Some(Gate::enter(context).await.run_step(step_id, command.clone()).await?))
}

/// Calls a tool of the user's own MCP servers, or of the caller's.
pub(crate) async fn use_tool(
    context: &Context,
    step: &Step,
    needs_approval: bool,
) -> Result<ToolAnswer, Error> {
    let name = &step.action;
    let tool =
        context.external_tool(name).ok_or_else(|| Error::Failed(format!("there is no tool {name}")))?;
    let arguments = Value::Object(step.params.clone());
    if needs_approval {
        context
            .user
            .approve(ApprovalRequest::Tool { tool: name.clone(), arguments: arguments.clone() })
            .await?;
    }
    context.log.emit(Event::ToolCalled { tool: name.clone(), arguments })?;
    let call = tool.call(step.params.clone());
    let outcome = if tool.is_read_only() {
        call.await.map_err(Error::Failed)
    } else {
        Gate::enter(context).await.watch_step(step.id(), name, call).await
    };
    match outcome {
        Ok(answer) => Ok(ToolAnswer { text: context.secrets().hide(&answer.text), ..answer }),
        Err(Error::Failed(why)) => Err(Error::Failed(context.secrets().hide(&why))),
        Err(other) => Err(other),
    }
}
