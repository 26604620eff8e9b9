//! Putting our servers into an MCP client's config.

mod clients;
mod merge;
mod serve;
mod verify;

use std::path::{Path, PathBuf};

use anyhow::Context;
use console::Style;
use frontagent_core::{Launcher, LocalLauncher, Server};
use frontagent_text::unified_diff;

pub(crate) use self::clients::McpClient;
pub(crate) use self::serve::ServeArgs;
use crate::args::{McpCommand, McpInstallArgs};
use crate::files::replace;
use crate::{Exit, render};

struct Entry {
    name: String,
    command: String,
    /// The arguments are these, the root, and the flags.
    lead: &'static [&'static str],
    root: String,
    flags: &'static [&'static str],
    /// It is the whole agent, whose calls take minutes and which needs the model's key.
    is_agent: bool,
}

pub(crate) fn mcp(project: &Path, command: McpCommand) -> anyhow::Result<Exit> {
    let root = project.canonicalize()?;
    match command {
        McpCommand::Serve(args) => return crate::block_on(serve::serve(&root, *args)),
        McpCommand::Config { client, agent } => {
            render::print(merge::merged(client, "", &entries(client, &root, agent)?)?.trim_end())
        }
        McpCommand::Install(args) => install(&root, args)?,
    }
    Ok(Exit::Done)
}

fn entries(client: McpClient, root: &Path, agent: bool) -> anyhow::Result<Vec<Entry>> {
    let text = |path: &Path| {
        anyhow::Ok(path.to_str().with_context(|| format!("{} is not UTF-8", path.display()))?.to_owned())
    };
    if agent {
        let flags: &[_] =
            if client.lets_servers_ask() { &["mcp", "serve"] } else { &["mcp", "serve", "--yes"] };
        if !client.lets_servers_ask() {
            let why = "this client can't put a server's questions, so the entry has --yes: a task that you let it hand over runs any command";
            render::print_progress(&render::labelled("Note", &Style::new().for_stderr().yellow(), why));
        }
        let command = text(&std::env::current_exe()?)?;
        return Ok(vec![Entry {
            name: "frontagent".to_owned(),
            command,
            lead: &["-C"],
            root: text(root)?,
            flags,
            is_agent: true,
        }]);
    }
    let entry = |server: Server| {
        let program = LocalLauncher::default()
            .command(server)
            .with_context(|| format!("can't find {}", server.program()))?;
        let leaves_asking = server == Server::Shell && !client.lets_servers_ask();
        Ok(Entry {
            name: server.program().replace("mcp-", "frontagent-"),
            command: text(&std::path::absolute(program.get_program())?)?,
            lead: &[],
            root: text(root)?,
            flags: if leaves_asking { &["--approval", "client"] } else { &[] },
            is_agent: false,
        })
    };
    [Server::File, Server::Shell, Server::Web].into_iter().map(entry).collect()
}

fn install(
    root: &Path,
    McpInstallArgs { client, file, dry_run, agent }: McpInstallArgs,
) -> anyhow::Result<()> {
    let path = file.map_or_else(|| client.config_file(root), |file| Ok(root.join(file)))?;
    let shown = path.display().to_string();
    let old = crate::settings::read_if_there(&path)?;
    let before = old.as_deref().unwrap_or_default();
    let new = merge::merged(client, before, &entries(client, root, agent)?)
        .with_context(|| format!("{shown} is unchanged"))?;
    let say = |label, text: &str| render::print(&render::labelled(label, &Style::new().green(), text));
    let what = if agent { "the agent" } else { "the file, shell and web servers" };
    if new == before {
        say("Unchanged", &format!("{shown} has {what}"));
    } else if dry_run {
        // With no lines around the change, which may hold other servers' keys.
        render::print(render::diff(&shown, &unified_diff(before, &new, 0)).trim_end());
    } else {
        if old.is_some() {
            say(
                "Backed up",
                &back_up(&path).with_context(|| format!("can't back up {shown}"))?.display().to_string(),
            );
        }
        replace(&path, &new).with_context(|| format!("can't write {shown}"))?;
        say("Installed", &format!("{what} in {shown}\nfor {}; restart the client", root.display()));
    }
    Ok(())
}

/// Under a new name each time, so that the first backup stays.
fn back_up(path: &Path) -> std::io::Result<PathBuf> {
    let mut backup = path.with_added_extension("bak");
    for number in 2.. {
        if backup.symlink_metadata().is_err() {
            break;
        }
        backup = path.with_added_extension(format!("{number}.bak"));
    }
    std::fs::copy(path, &backup)?;
    Ok(backup)
}
