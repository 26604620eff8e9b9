//! Whether a command may run. Where that can't be told, it may not.

use std::path::Path;

use anyhow::{bail, ensure};
use clap::ValueEnum;
use frontagent_mcp_kit::Call;

use crate::Shell;
use crate::limits::POLICY_TIMEOUT;
use crate::policy::Verdict;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Approval {
    /// This server, through MCP. It refuses if the client can't ask
    Ask,
    /// The client, by its own rules
    Client,
}

impl Shell {
    /// Returns whether the command may take further commands from its input.
    pub(crate) async fn approve(&self, command: &str, folder: &Path, call: &Call) -> anyhow::Result<bool> {
        if self.approval == Approval::Client && self.policy.deny.is_empty() {
            return Ok(false);
        }
        let verdict = self.verdict(command).await;
        let doubt = match (&verdict, self.approval) {
            (Verdict::Deny(why), _) => bail!("Not run: {why}. Do without it, or leave it to the user"),
            (Verdict::Allow, _) | (Verdict::Ask(_), Approval::Client) => return Ok(false),
            (Verdict::Unreadable(why), Approval::Client) => {
                bail!("Not run: {why}, so it can't be held against the --deny rules. Write it out plainly")
            }
            (Verdict::Ask(why) | Verdict::Unreadable(why), Approval::Ask) => why,
        };
        ensure!(
            call.can_ask(),
            "Not run: {doubt}, and this client can't ask the user. They can start mcp-shell with --allow RULE, \
             or with --approval client if the client asks before each tool call"
        );
        let question = format!("Run this in {}?\n\n{}\n\n({doubt}.)", folder.display(), visible(command));
        ensure!(call.confirm(question).await?, "Not run: the user declined");
        Ok(matches!(verdict, Verdict::Unreadable(_)))
    }

    async fn verdict(&self, command: &str) -> Verdict {
        let (policy, command, (sender, verdict)) =
            (self.policy.clone(), command.to_owned(), tokio::sync::oneshot::channel());
        // The parser recurses for each keyword that nests.
        let reader = std::thread::Builder::new().stack_size(256 << 20);
        drop(reader.spawn(move || sender.send(policy.judge(&command))));
        let verdict = tokio::time::timeout(POLICY_TIMEOUT, verdict).await.ok().and_then(Result::ok);
        verdict.unwrap_or_else(|| Verdict::Unreadable("it is too intricate to read".to_owned()))
    }
}

/// With no character that could hide a part of it from the person who approves.
fn visible(command: &str) -> String {
    let hides = |c: char| {
        c.is_control() && !"\n\t".contains(c)
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    command.chars().map(|c| if hides(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}
