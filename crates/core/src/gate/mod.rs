//! The gate's policy: which changes need the user's approval, and which would only weaken a check.
//! Every change that core makes reaches the workspace through here.

mod weakening;

use std::collections::BTreeMap;

use frontagent_guard::Review;
use frontagent_mcp_kit::shell::{CommandState, RunCommand};
use frontagent_workspace::checkpoint::{self, CommandChanges, Ending, Policy};
use frontagent_workspace::gate::{self, ClearedFile, Proposal, Refusal};
use frontagent_workspace::{Action, Ran, WorkspaceError, WriteLock};

use self::weakening::{Rewrite, Rules};
use crate::context::Context;
use crate::{ApprovalRequest, Check, Error, Event, TaskType, WEAKER_CHECKS};

/// The right to change the project, under this policy. Only one exists at a time.
pub(crate) struct Gate<'a> {
    context: &'a Context,
    lock: WriteLock<'a>,
}

impl<'a> Gate<'a> {
    pub(crate) async fn enter(context: &'a Context) -> Self {
        Self { context, lock: context.workspace.write_lock().await }
    }

    /// `is_the_users` says that the text stands in a plan of the user's own. `objections` has the caller's own rules.
    pub(crate) fn review(
        &self,
        proposal: &Proposal,
        is_the_users: bool,
        objections: impl FnOnce(&Review) -> Vec<String>,
    ) -> Result<ClearedFile, Refusal> {
        if self.context.options.is_ungated {
            return Ok(gate::bypass(proposal));
        }
        gate::review(&self.lock, proposal, |review| {
            let mut reasons = objections(review);
            // A chat has no plan that could allow it, so there the user is asked when the file is written.
            if !is_the_users && !self.context.options.is_chat {
                let rewrite = Rewrite {
                    path: proposal.path.to_string(),
                    removed: proposal.base.unwrap_or_default().to_owned(),
                    added: proposal.text.to_owned(),
                };
                reasons.extend(rules(self.context).objection(&[rewrite]));
            }
            reasons
        })
    }

    pub(crate) async fn write(&self, step_id: &str, file: ClearedFile) -> Result<(), Error> {
        let context = self.context;
        // A command may have laid a link since the plan was linted.
        let path = context.project().path(file.path().as_str()).map_err(Error::Failed)?;
        if file.is_unchanged() {
            context.log.notice(format!("{path} was left as it is"))?;
        } else if !context.options.dry_run && context.project().protection(path.as_str()).is_none() {
            self.approve_write(path.as_str(), &file).await?;
        }
        self.apply(step_id, Action::Write(file)).await
    }

    async fn approve_write(&self, path: &str, file: &ClearedFile) -> Result<(), Error> {
        let context = self.context;
        if context.options.is_chat {
            let diff = context.secrets().hide(&file.diff());
            if let Some(why) = rules(context).objection(&[Rewrite::of_diff(path, &diff)]) {
                let reason = why.split(';').next().map(str::to_owned);
                let request = ApprovalRequest::Change {
                    path: path.to_owned(),
                    rule: WEAKER_CHECKS.to_owned(),
                    reason,
                    diff,
                };
                if !context.user.allows(request).await? {
                    return Err(Error::Failed(format!("{path} was not written: {why}")));
                }
            } else if context.project().approval_rule(path).is_none() {
                let content = file.content().to_owned();
                context.log.tell(&Event::FileProposed { path: path.to_owned(), diff: diff.clone(), content });
                let action = format!("{} {path}", if file.is_new() { "Create" } else { "Change" });
                context.user.approve(ApprovalRequest::Edit { action, diff }).await?;
            }
        }
        approve_change(context, path, || file.diff()).await
    }

    /// Writes a file that this program made and no model did. With `needs_approval`, the spec's rules for that hold.
    pub(crate) async fn write_own(
        &self,
        step_id: &str,
        path: &str,
        text: &str,
        needs_approval: bool,
    ) -> Result<(), Error> {
        let file = gate::own_file(&self.lock, path, text)?;
        if needs_approval && !file.is_unchanged() {
            approve_change(self.context, path, || file.diff()).await?;
        }
        self.apply(step_id, Action::Write(file)).await
    }

    pub(crate) async fn apply(&self, step_id: &str, action: Action) -> Result<(), Error> {
        Ok(action.apply(&self.lock, step_id, &CommandPolicy(self.context)).await?)
    }

    /// Runs a step's command. It is an error if its changes had to be rolled back, and not if it failed.
    pub(crate) async fn run_step(&self, step_id: &str, command: RunCommand) -> Result<CommandState, Error> {
        let what = format!("`{}`", command.command);
        let ran = self.run(Some(step_id), command).await?;
        match ran.objection {
            Some(objection) => Err(checkpoint::undone(&what, objection).into()),
            None => Ok(ran.state),
        }
    }

    /// Runs a command that the project itself names. What it may not change is undone, and not held against it.
    pub(crate) async fn run_check(&self, line: &str) -> Result<CommandState, Error> {
        let ran = self.run(None, RunCommand { command: line.to_owned(), ..RunCommand::default() }).await?;
        self.mention_rollback(line, ran.objection)?;
        Ok(ran.state)
    }

    async fn run(&self, step_id: Option<&str>, command: RunCommand) -> Result<Ran, Error> {
        let ran =
            frontagent_workspace::run_command(&self.lock, step_id, command, &CommandPolicy(self.context))
                .await?;
        if let Some(notice) = &ran.state.notice {
            self.context.log.notice_once(notice.trim_start_matches("Notice: ").to_owned())?;
        }
        Ok(ran)
    }

    /// Does a step's `work` as it would run a command.
    pub(crate) async fn watch_step<T>(
        &self,
        step_id: &str,
        what: &str,
        work: impl Future<Output = Result<T, String>>,
    ) -> Result<T, Error> {
        let work = async { work.await.map_err(WorkspaceError::Failed) };
        Ok(checkpoint::watch(&self.lock, step_id, what, &CommandPolicy(self.context), work).await?)
    }

    /// Does `work`, which runs the project's own checks `line`, as it would run one of them.
    pub(crate) async fn watch_checks<T>(
        &self,
        line: &str,
        work: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        if line.is_empty() {
            return work.await;
        }
        checkpoint::begin(&self.lock, None, line).await?;
        let outcome = work.await;
        let objection = checkpoint::end(&self.lock, Ending::Succeeded, &CommandPolicy(self.context)).await?;
        self.mention_rollback(line, objection)?;
        outcome
    }

    /// All that changes from now until [`Self::end_watching`] is taken for the work of the command `line`.
    pub(crate) async fn begin_watching(&self, step_id: &str, line: &str) -> Result<(), Error> {
        Ok(checkpoint::begin(&self.lock, Some(step_id), line).await?)
    }

    pub(crate) async fn end_watching(&self, line: &str) -> Result<(), Error> {
        let objection = checkpoint::end(&self.lock, Ending::Succeeded, &CommandPolicy(self.context)).await?;
        self.mention_rollback(line, objection)
    }

    fn mention_rollback(&self, line: &str, objection: Option<WorkspaceError>) -> Result<(), Error> {
        match objection {
            Some(why) => self.context.log.notice(format!("what `{line}` wrote was undone: {why}")),
            None => Ok(()),
        }
    }
}

/// Records what a command has written that was still running when the work was cancelled.
pub(crate) async fn close_open_command(context: &Context) -> Result<(), Error> {
    checkpoint::end(&context.workspace, Ending::Cancelled, &CommandPolicy(context)).await?;
    Ok(())
}

struct CommandPolicy<'a>(&'a Context);

impl Policy for CommandPolicy<'_> {
    async fn admit(&self, changes: CommandChanges) -> Result<(), WorkspaceError> {
        let context = self.0;
        context.reread_secrets();
        let rules = rules(context);
        if changes.is_step && rules.keeps_tests {
            let rewrites: Vec<_> =
                changes.files.iter().map(|file| Rewrite::of_diff(&file.path, &file.diff)).collect();
            if let Some(why) = rules.objection(&rewrites) {
                return Err(WorkspaceError::Failed(why));
            }
        }
        for file in changes.files {
            if changes.ending == Ending::Cancelled && context.project().approval_rule(&file.path).is_some() {
                return Err(WorkspaceError::Stopped(format!("its change to {} was not approved", file.path)));
            }
            approve_change(context, &file.path, || file.diff).await?;
        }
        Ok(())
    }
}

/// Asks only if the spec wants that for `path`.
async fn approve_change(context: &Context, path: &str, diff: impl FnOnce() -> String) -> Result<(), Error> {
    let Some(rule) = context.project().approval_rule(path) else { return Ok(()) };
    let request = ApprovalRequest::Change {
        path: path.to_owned(),
        rule: rule.pattern.as_str().to_owned(),
        reason: rule.reason.clone(),
        diff: diff(),
    };
    context.user.approve(request).await
}

fn rules(context: &Context) -> Rules {
    let to_mend = context.checks_to_mend();
    let is_debugging = context.task_type() == TaskType::Debug || !to_mend.is_empty();
    let progress = context.log.progress();
    let allowed = match &progress.plan {
        // What the plan allows is for its own steps, and no way to get a check to pass.
        Some(plan) if !progress.is_mending() => plan.allow.clone(),
        _ => Vec::new(),
    };
    // With no plan, a test that has failed is the one sign that the work is to mend it.
    let may_be_mending = context.options.is_for_agents() && progress.have_tests_failed;
    let mut check_scripts = BTreeMap::new();
    if let Some(baseline) = &progress.baseline {
        check_scripts.clone_from(&baseline.scripts_of_packages);
        check_scripts.insert("package.json".to_owned(), baseline.check_scripts.clone());
    }
    Rules {
        allowed,
        keeps_tests: is_debugging || may_be_mending || progress.is_mending(),
        // A broken build may well be its config's fault.
        keeps_setup: progress.is_mending() || to_mend.iter().any(|check| *check != Check::Build),
        check_scripts,
    }
}
