//! Running a command: what is never allowed, where it runs, and how its failure is put into words.

use frontagent_mcp_kit::shell::{CommandState, RunCommand};
use frontagent_mcp_kit::text::{shorten, tail};

use crate::checkpoint::Ending;
use crate::limits::{COMMAND_TIMEOUT, MAX_FAILURE_BYTES};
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
}

/// How a command failed, with the end of its output. `None` if it didn't.
pub(crate) fn failure(command: &str, state: &CommandState) -> Option<String> {
    let how = match state.exit_code {
        _ if state.timed_out => "timed out".to_owned(),
        None | Some(0) => return None,
        Some(code) => format!("exited with {code}"),
    };
    let is_frame = |line: &&str| {
        line.trim_start().starts_with("at ") && (line.contains("node_modules") || line.contains("node:"))
    };
    let output: Vec<_> =
        state.output.lines().filter(|line| !line.trim().is_empty() && !is_frame(line)).collect();
    let output = output.join("\n");
    let end = tail(&output, MAX_FAILURE_BYTES - 1_000);
    // The cause often stands above pages of detail.
    let (start, end) = output.split_at(output.len() - end.len());
    let end = end.split_once('\n').filter(|_| !start.is_empty()).map_or(end, |(_, whole_lines)| whole_lines);
    let causes = start.lines().filter(|line| line.to_lowercase().contains("error")).take(3);
    let causes: String = causes.map(|line| format!("{}\n", shorten(line.trim(), 250))).collect();
    Some(
        format!("`{command}` {how}\n{causes}{}{end}", if start.is_empty() { "" } else { "…\n" })
            .trim_end()
            .to_owned(),
    )
}

/// `text` as one word of a shell line, whatever it holds.
pub(crate) fn quoted(text: &str) -> String {
    shlex::try_quote(&text.replace('\0', "")).unwrap_or_default().into_owned()
}
