//! Running a command: what is never allowed, and where it runs.

use frontagent_mcp_kit::shell::{CommandState, RunCommand};
use frontagent_verify::shell::failure;

use crate::checkpoint::Ending;
use crate::limits::COMMAND_TIMEOUT;
use crate::session::{DiskTurn, Session};
use crate::{Error, RunOptions, Sandbox};

/// What no approval allows: each takes rights, or loses or publishes something, in a way that undo can't mend.
const DENIED: [&str; 21] = [
    "sudo",
    "doas",
    "su",
    "git push --force",
    "git push --force-with-lease",
    "git push -f",
    "git push --delete",
    "git push --no-verify",
    "git commit --no-verify",
    "git commit --amend",
    "git reset",
    "git restore",
    "git checkout --",
    "git stash",
    "git clean",
    "git rebase",
    "gh pr merge",
    "npm publish",
    "pnpm publish",
    "yarn publish",
    "bun publish",
];

pub(crate) fn shell_arguments(options: &RunOptions) -> Vec<String> {
    let rules = DENIED.into_iter().chain(options.deny.iter().map(String::as_str));
    let sandbox = match options.sandbox {
        Sandbox::None => None,
        Sandbox::Bwrap => Some("bwrap"),
        Sandbox::Docker => Some("docker"),
        Sandbox::Podman => Some("podman"),
        Sandbox::E2b => Some("e2b"),
    };
    // Installs need the network, and the browser must reach the dev server.
    let sandbox =
        sandbox.into_iter().flat_map(|name| [format!("--sandbox={name}"), "--network=on".to_owned()]);
    let variables = options.passed_variables.iter().map(|name| format!("--pass-env={name}"));
    rules.map(|rule| format!("--deny={rule}")).chain(sandbox).chain(variables).collect()
}

pub(crate) struct Ran {
    pub(crate) state: CommandState,
    /// Why all its changes were rolled back, if they were.
    pub(crate) reverted: Option<Error>,
}

impl Session {
    /// `step_id` is `None` for one of the checks.
    pub(crate) async fn run_command(
        &self,
        turn: &DiskTurn<'_>,
        step_id: Option<&str>,
        mut command: RunCommand,
    ) -> Result<Ran, Error> {
        if !command.background && command.wait_for.is_none() {
            command.timeout = command.timeout.or(Some(COMMAND_TIMEOUT.as_millis() as u64));
        }
        if let Some(venue) = &self.host.venue {
            let most = venue.command_timeout().as_millis() as u64;
            command.timeout = Some(command.timeout.map_or(most, |asked| asked.min(most)));
        }
        self.begin_command(turn, step_id, &command.command).await?;
        let answer = async {
            let Some(venue) = &self.host.venue else { return Ok(self.servers.call(command).await?) };
            venue.before_command().await.map_err(Error::Failed)?;
            let answer = self.servers.call(command).await?;
            venue.after_command().await.map(|()| answer).map_err(Error::Failed)
        };
        let answer = answer.await;
        let succeeded = answer.as_ref().is_ok_and(|answer| failure("", &answer.typed).is_none());
        let reverted = self.end_command(if succeeded { Ending::Succeeded } else { Ending::Failed }).await?;
        let state = answer?.typed;
        state
            .notice
            .iter()
            .try_for_each(|notice| self.notice_once(notice.trim_start_matches("Notice: ").to_owned()))?;
        Ok(Ran { state, reverted })
    }

    /// A command that the project itself names. If it touches a protected file, that is undone and not held against it.
    pub(crate) async fn run_check_command(
        &self,
        turn: &DiskTurn<'_>,
        command: &str,
    ) -> Result<CommandState, Error> {
        self.approve_checks(&[command]).await?;
        let call = RunCommand { command: command.to_owned(), ..RunCommand::default() };
        let ran = self.run_command(turn, None, call).await?;
        self.mention_revert(command, ran.reverted)?;
        Ok(ran.state)
    }

    pub(crate) fn mention_revert(&self, command: &str, reverted: Option<Error>) -> Result<(), Error> {
        match reverted {
            Some(why) => self.notice(format!("what `{command}` wrote was undone: {why}")),
            None => Ok(()),
        }
    }
}
