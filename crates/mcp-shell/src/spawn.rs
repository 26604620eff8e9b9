//! Starting a command, on pipes or in a terminal.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::Context;
use frontagent_mcp_kit::leftovers::Leftover;
use frontagent_mcp_kit::platform::{self, Lineage};
use frontagent_mcp_kit::shell::{E2B_KEY_VARIABLE, RunCommand};
use portable_pty::{CommandBuilder, PtySize, native_pty_system};

use crate::log::{COLUMNS, ROWS};
use crate::sandbox::{Launch, Sandbox};

/// Nobody is there to page, edit, type a password or look at a browser tab.
pub(crate) const UNATTENDED: [(&str, &str); 8] = [
    ("PAGER", "cat"),
    ("GIT_PAGER", "cat"),
    ("MANPAGER", "cat"),
    ("EDITOR", "false"),
    ("VISUAL", "false"),
    ("GIT_EDITOR", "false"),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("BROWSER", "none"),
];

pub(crate) struct Spawned {
    pub(crate) process: Process,
    pub(crate) lineage: Lineage,
    /// What outlives the command's processes.
    pub(crate) leftover: Option<Leftover>,
}

pub(crate) struct Process {
    pub(crate) id: u32,
    pub(crate) input: Option<Box<dyn Write + Send>>,
    /// Stdout and stderr, in the order written.
    pub(crate) output: Box<dyn Read + Send>,
    /// Blocks until the command exits, and gives its exit code.
    pub(crate) wait: Box<dyn FnOnce() -> io::Result<i32> + Send>,
}

pub(crate) fn spawn(args: &RunCommand, folder: &Path, sandbox: &dyn Sandbox) -> anyhow::Result<Spawned> {
    let lineage = Lineage::unique();
    let Launch { words, variables, withheld, leftover } = sandbox.launch(args, folder);
    let mut command = Command::new(&words[0]);
    for name in withheld {
        command.env_remove(name);
    }
    command.args(&words[1..]).current_dir(folder).env("PATH", platform::search_path());
    command.env_remove(E2B_KEY_VARIABLE).envs(UNATTENDED).envs([lineage.variable()]).envs(variables);
    let process = if args.pty { in_terminal(&command, folder) } else { on_pipes(command, args.background) };
    Ok(Spawned { process: process.with_context(|| format!("can't start {}", words[0]))?, lineage, leftover })
}

fn on_pipes(mut command: Command, takes_input: bool) -> anyhow::Result<Process> {
    let (output, writer) = io::pipe()?;
    // Some dev servers quit when stdin ends, while a foreground command must not wait on it.
    command.stdin(if takes_input { Stdio::piped() } else { Stdio::null() });
    command.stdout(writer.try_clone()?).stderr(writer);
    platform::lead_own_session(&mut command)?;
    let mut child = command.spawn()?;
    let input = child.stdin.take().map(|input| Box::new(input) as _);
    Ok(Process {
        id: child.id(),
        input,
        output: Box::new(output),
        wait: Box::new(move || child.wait().map(platform::exit_code)),
    })
}

fn in_terminal(command: &Command, folder: &Path) -> anyhow::Result<Process> {
    let size = PtySize { rows: ROWS.get(), cols: COLUMNS.get(), ..PtySize::default() };
    let terminal = native_pty_system().openpty(size)?;
    let mut builder = CommandBuilder::new(command.get_program());
    builder.args(command.get_args());
    builder.cwd(folder);
    builder.env("TERM", "xterm-256color");
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => builder.env(name, value),
            None => builder.env_remove(name),
        }
    }
    let (output, input) = (terminal.master.try_clone_reader()?, Some(terminal.master.take_writer()?));
    let mut child = terminal.slave.spawn_command(builder)?;
    let id = child.process_id().context("the terminal gave no process id")?;
    // portable-pty's own status says 1 for every signal.
    let wait = Box::new(move || {
        match (child.as_mut() as &mut dyn portable_pty::Child).downcast_mut::<std::process::Child>() {
            Some(child) => child.wait().map(platform::exit_code),
            None => child.wait().map(|status| status.exit_code().cast_signed()),
        }
    });
    Ok(Process { id, input, output, wait })
}
