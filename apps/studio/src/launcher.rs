//! Starting `mcp-file` and `mcp-shell` for a workspace, with nothing of the studio's in their reach.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::ensure;
use frontagent_mcp_kit::client::{self, LocalLauncher, Server, Servers};
use frontagent_mcp_kit::platform::find_program;
use frontagent_mcp_kit::shell::RunCommand;

use crate::flags::Flags;
use crate::limits::BASH_MIB;

/// All that a server, and so a command, gets of the environment.
const PASSED_ON: [&str; 6] = ["PATH", "HOME", "LANG", "TZ", "XDG_RUNTIME_DIR", "DOCKER_HOST"];

pub(crate) struct Launcher {
    shell_arguments: Vec<String>,
    /// Why the bash tool is off, if it is.
    pub(crate) bash_problem: Option<String>,
}

struct Bare;

impl client::Launcher for Bare {
    fn command(&self, server: Server) -> io::Result<Command> {
        // One user's busy command must not hold up everyone's replies.
        // Given only a name, the standard library would fork the whole studio to look for it.
        let nice = find_program("nice").ok_or_else(|| io::Error::other("`nice` is not on PATH"))?;
        let mut command = Command::new(nice);
        command.args(["-n", "19"]).arg(LocalLauncher::default().command(server)?.get_program());
        command.env_clear().envs(PASSED_ON.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        Ok(command)
    }
}

impl Launcher {
    /// Runs one command, to learn whether the sandbox works here.
    pub(crate) async fn probed(flags: &Flags, data: &Path) -> anyhow::Result<Self> {
        let mut shell_arguments =
            vec![format!("--sandbox={}", flags.sandbox), format!("--memory={BASH_MIB}")];
        // The sandbox shows the system's folders, and a server's own files are often in /opt or /etc.
        let settings = [
            Some(std::path::absolute(".env")?),
            own_folder()?,
            flags.model.env_file().map(std::path::absolute).transpose()?,
        ];
        let secret =
            settings.into_iter().chain([Some(data.to_owned()), frontagent_settings::config_path()]).flatten();
        shell_arguments.extend(secret.map(|path| format!("--hide={}", path.display())));
        let launcher = Self { shell_arguments, bash_problem: None };
        let problem = match flags.sandbox.as_str() {
            "off" => Some("the studio was started with --sandbox off".to_owned()),
            _ => launcher.probe(data).await.err().map(|error| format!("{error:#}")),
        };
        Ok(Self { bash_problem: problem, ..launcher })
    }

    pub(super) fn servers(&self, root: &Path) -> Servers {
        Servers::new(root, Arc::new(Bare)).with_arguments(Server::Shell, self.shell_arguments.clone())
    }

    async fn probe(&self, data: &Path) -> anyhow::Result<()> {
        let scratch = tempfile::Builder::new().prefix(".probe").tempdir_in(data)?;
        // With no client it ends at once, and if the sandbox doesn't work it says why.
        let mut alone = tokio::process::Command::from(client::Launcher::command(&Bare, Server::Shell)?);
        let output = alone
            .arg(scratch.path())
            .args(&self.shell_arguments)
            .stdin(std::process::Stdio::null())
            .output()
            .await?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(!complaint.contains("sandbox"), "{}", complaint.trim().trim_start_matches("error: "));
        let servers = self.servers(scratch.path());
        let ran = servers.call(RunCommand { command: "true".to_owned(), ..Default::default() }).await;
        servers.stop_all().await;
        let ran = ran?.typed;
        ensure!(ran.exit_code == Some(0), "the sandbox says: {}", ran.output.trim());
        Ok(())
    }
}

/// The working folder, where backups and logs gather, unless commands need it.
fn own_folder() -> io::Result<Option<PathBuf>> {
    let folder = std::env::current_dir()?;
    let is_below = |top: &&str| folder.parent().is_some_and(|parent| parent.starts_with(top));
    Ok(["/opt", "/etc"].iter().any(is_below).then_some(folder))
}
