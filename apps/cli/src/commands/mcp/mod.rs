//! Putting the three servers into an MCP client's config.

mod clients;
mod merge;

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use console::Style;
use frontagent_core::{Launcher, LocalLauncher, Server};
use frontagent_mcp_kit::text::unified_diff;

pub(crate) use self::clients::McpClient;
use crate::args::{McpCommand, McpInstallArgs};
use crate::{Exit, render};

struct Entry {
    name: String,
    command: String,
    root: String,
    flags: &'static [&'static str],
}

pub(crate) fn mcp(project: &Path, command: McpCommand) -> anyhow::Result<Exit> {
    let root = project.canonicalize()?;
    match command {
        McpCommand::Config { client } => {
            render::print(merge::merged(client, "", &entries(client, &root)?)?.trim_end())
        }
        McpCommand::Install(args) => install(&root, args)?,
    }
    Ok(Exit::Done)
}

fn entries(client: McpClient, root: &Path) -> anyhow::Result<Vec<Entry>> {
    let text = |path: &Path| {
        anyhow::Ok(path.to_str().with_context(|| format!("{} is not UTF-8", path.display()))?.to_owned())
    };
    let entry = |server: Server| {
        let program = LocalLauncher::default()
            .command(server)
            .with_context(|| format!("can't find {}", server.program()))?;
        let leaves_asking = server == Server::Shell && !client.lets_servers_ask();
        Ok(Entry {
            name: server.program().replace("mcp-", "frontagent-"),
            command: text(&std::path::absolute(program.get_program())?)?,
            root: text(root)?,
            flags: if leaves_asking { &["--approval", "client"] } else { &[] },
        })
    };
    [Server::File, Server::Shell, Server::Web].into_iter().map(entry).collect()
}

fn install(root: &Path, McpInstallArgs { client, file, dry_run }: McpInstallArgs) -> anyhow::Result<()> {
    let path = file.map_or_else(|| client.config_file(root), |file| Ok(root.join(file)))?;
    let shown = path.display().to_string();
    let old = match std::fs::read_to_string(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        read => Some(read.with_context(|| format!("can't read {shown}"))?),
    };
    let before = old.as_deref().unwrap_or_default();
    let new = merge::merged(client, before, &entries(client, root)?)
        .with_context(|| format!("{shown} is unchanged"))?;
    let say = |label, text: &str| render::print(&render::labelled(label, &Style::new().green(), text));
    if new == before {
        say("Unchanged", &format!("{shown} has the three servers"));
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
        say(
            "Installed",
            &format!(
                "the file, shell and web servers in {shown}\nfor {}; restart the client",
                root.display()
            ),
        );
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

/// Whole or not at all, and through a link, as dotfile managers make them.
fn replace(path: &Path, text: &str) -> std::io::Result<()> {
    let path = path.canonicalize().unwrap_or(path.to_owned());
    let folder = path.parent().unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    Ok(file.persist(&path).map(drop)?)
}
