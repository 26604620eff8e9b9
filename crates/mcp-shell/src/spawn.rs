//! Starting a command, on pipes or in a terminal.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::Context;
use frontagent_mcp_kit::platform::{self, Lineage, ProcessTree, SHELL};
use frontagent_mcp_kit::shell::RunCommand;
use portable_pty::{CommandBuilder, PtySize, native_pty_system};

/// Nobody is there to page, type a password or look at a browser tab.
const UNATTENDED: [(&str, &str); 5] = [
    ("PAGER", "cat"),
    ("GIT_PAGER", "cat"),
    ("GIT_EDITOR", "false"),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("BROWSER", "none"),
];

pub(crate) struct Spawned {
    pub(crate) tree: ProcessTree,
    /// Stdout and stderr, in the order written.
    pub(crate) output: Box<dyn Read + Send>,
    /// Blocks until the command exits, and gives its exit code.
    pub(crate) wait: Box<dyn FnOnce() -> io::Result<i32> + Send>,
}

pub(crate) fn spawn(args: &RunCommand, folder: &Path) -> anyhow::Result<Spawned> {
    let lineage = Lineage::unique();
    let spawned = if args.pty { in_terminal(args, folder, lineage) } else { on_pipes(args, folder, lineage) };
    spawned.with_context(|| format!("can't start `{}`", args.command))
}

fn on_pipes(args: &RunCommand, folder: &Path, lineage: Lineage) -> anyhow::Result<Spawned> {
    let (output, writer) = io::pipe()?;
    let mut command = Command::new(SHELL[0]);
    command.args([SHELL[1], &args.command]).current_dir(folder).envs(UNATTENDED).envs([lineage.variable()]);
    // Some dev servers quit when stdin ends, while a foreground command must not wait on it.
    command.stdin(if args.background { Stdio::piped() } else { Stdio::null() });
    command.stdout(writer.try_clone()?).stderr(writer);
    platform::lead_own_group(&mut command);
    let mut child: Child = command.spawn()?;
    let tree = ProcessTree::new(child.id(), lineage);
    let wait = Box::new(move || {
        let _stdin = child.stdin.take();
        child.wait().map(platform::exit_code)
    });
    Ok(Spawned { tree, output: Box::new(output), wait })
}

fn in_terminal(args: &RunCommand, folder: &Path, lineage: Lineage) -> anyhow::Result<Spawned> {
    let terminal = native_pty_system().openpty(PtySize { rows: 40, cols: 160, ..PtySize::default() })?;
    let mut command = CommandBuilder::new(SHELL[0]);
    command.args([SHELL[1], &args.command]);
    command.cwd(folder);
    for (name, value) in UNATTENDED.into_iter().chain([lineage.variable(), ("TERM", "xterm-256color")]) {
        command.env(name, value);
    }
    let output = terminal.master.try_clone_reader()?;
    let mut child = terminal.slave.spawn_command(command)?;
    let tree = ProcessTree::new(child.process_id().context("the terminal gave no process id")?, lineage);
    let wait = Box::new(move || child.wait().map(|status| status.exit_code().cast_signed()));
    Ok(Spawned { tree, output, wait })
}
