//! A command's state and output, as a result.

use frontagent_mcp_kit::limits::PAGE_BYTES;
use frontagent_mcp_kit::shell::CommandState;
use frontagent_mcp_kit::{Reply, locked};
use frontagent_text::tail;

use crate::Shell;
use crate::job::{Job, Progress};
use crate::log::Mark;

impl Job {
    pub(crate) fn unread(&self) -> usize {
        self.progress.borrow().log.unread(&locked(&self.read_to))
    }

    /// One page from `offset`. The next read goes on after it.
    pub(crate) fn page(&self, offset: usize) -> CommandState {
        let progress = self.progress.borrow();
        let (mut output, next_offset) = progress.log.page(offset, PAGE_BYTES);
        *locked(&self.read_to) =
            next_offset.map_or_else(|| progress.log.end(), |offset| Mark { offset, ..Mark::default() });
        if offset < progress.log.kept().start {
            output.insert_str(
                0,
                &format!("[The first {} bytes are no longer kept.]\n", progress.log.kept().start),
            );
        }
        self.state(&progress, output, next_offset)
    }

    /// What hasn't been read, less its middle if it is long: the error is usually at one end.
    pub(crate) fn head_and_tail(&self) -> CommandState {
        let start = self.unread();
        let progress = self.progress.borrow();
        let log = &progress.log;
        *locked(&self.read_to) = log.end();
        if let (whole, None) = log.page(start, PAGE_BYTES) {
            return self.state(&progress, whole, None);
        }
        let (head, gap) = log.page(start, PAGE_BYTES / 4);
        let (end, _) = log.page(log.kept().end.saturating_sub(PAGE_BYTES), usize::MAX);
        self.state(&progress, format!("{head}\n[…]\n{}", tail(&end, PAGE_BYTES - head.len())), gap)
    }

    fn state(&self, progress: &Progress, output: String, next_offset: Option<usize>) -> CommandState {
        CommandState {
            notice: None,
            id: self.id.clone(),
            running: progress.exit_code.is_none(),
            exit_code: progress.exit_code,
            timed_out: false,
            output,
            url: progress.log.url(),
            ports: Vec::new(),
            next_offset,
        }
    }
}

pub(crate) async fn reply(shell: &Shell, job: &Job, mut state: CommandState) -> Reply<CommandState> {
    if state.running && state.url.is_none() {
        state.ports = job.ports().await;
    }
    let id = &state.id;
    let is_asking = job.args.pty && job.progress.borrow().log.is_at_prompt();
    let mut status = vec![match (state.exit_code, state.timed_out) {
        (None, true) => format!("not there in time; still running as id {id}"),
        (None, false) if is_asking => {
            format!("running as id {id}; if this is a prompt, answer with write_input")
        }
        (None, false) => format!("running as id {id}"),
        (Some(_), true) => "timed out and was ended; raise timeout, or use background".to_owned(),
        (Some(code), false) => format!("exit code {code}"),
    }];
    let url = state.url.as_ref().filter(|_| state.running);
    status.extend(url.map(|url| format!("serving {url}")));
    status.extend(state.ports.iter().map(|port| format!("listening on port {port}")));
    status.extend(state.next_offset.map(|at| format!("read the rest with read_output id {id} offset {at}")));
    // The walls of a sandbox are the likeliest cause of a failure, and keep a browser from a server.
    let is_walled_in = url.is_some() || state.exit_code.is_some_and(|code| code != 0);
    status.extend(shell.sandbox.walls().filter(|_| is_walled_in));
    let text = format!("{}\n[{}]", state.output.trim_end_matches('\n'), status.join("; "));
    Reply::new(text.trim_start_matches('\n'), state)
}
