//! Starting the MCP servers for a folder, with nothing of the studio's in their reach.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::ensure;
use frontagent_mcp_kit::client::{self, LocalLauncher, Server, Servers};
use frontagent_mcp_kit::platform::find_program;
use frontagent_mcp_kit::shell::{RunCommand, e2b_key};

use crate::flags::Flags;
use crate::limits::BASH_MIB;

/// All that a server, and so a command, gets of the environment.
const PASSED_ON: [&str; 6] = ["PATH", "HOME", "LANG", "TZ", "XDG_RUNTIME_DIR", "DOCKER_HOST"];
const FOR_E2B: [&str; 7] = [
    "E2B_API_KEY",
    "E2B_TEMPLATE",
    "E2B_DOMAIN",
    "E2B_API_URL",
    "E2B_SANDBOX_URL",
    "HTTPS_PROXY",
    "SSL_CERT_FILE",
];
const FOR_BROWSER: [&str; 6] =
    ["CHROME_PATH", "CHROMEDRIVER_PATH", "CHROMIUM_BIDI_PATH", "FIREFOX_PATH", "XDG_CACHE_HOME", "TMPDIR"];

pub(crate) struct Launcher {
    pub(crate) sandbox: String,
    hidden: Vec<PathBuf>,
    /// Why no command can run, if none can.
    pub(crate) sandbox_problem: Option<String>,
}

/// What the servers of one folder are started with.
#[derive(Default)]
pub(crate) struct Walls {
    pub(crate) shell_arguments: Vec<String>,
    pub(crate) web_arguments: Vec<String>,
    /// Where commands run, if not in that folder.
    pub(crate) shell_root: Option<PathBuf>,
    pub(crate) variables: Vec<(&'static str, OsString)>,
}

impl Walls {
    pub(crate) fn pass_on(&mut self, names: &[&'static str]) {
        self.variables.extend(own_variables(names));
    }
}

fn own_variables(names: &[&'static str]) -> impl Iterator<Item = (&'static str, OsString)> {
    names.iter().filter_map(|name| Some((*name, std::env::var_os(name)?)))
}

impl client::Launcher for Walls {
    fn command(&self, server: Server) -> io::Result<Command> {
        // One user's busy command must not hold up everyone's replies.
        // Given only a name, the standard library would fork the whole studio to look for it.
        let nice = find_program("nice").ok_or_else(|| io::Error::other("`nice` is not on PATH"))?;
        let mut command = Command::new(nice);
        command.args(["-n", "19"]).arg(LocalLauncher::default().command(server)?.get_program());
        command.env_clear().envs(self.variables.iter().cloned());
        match server {
            Server::Shell => command.args(&self.shell_arguments),
            Server::Web => command.args(&self.web_arguments).envs(own_variables(&FOR_BROWSER)),
            _ => &mut command,
        };
        Ok(command)
    }

    fn other_root(&self, server: Server) -> Option<&Path> {
        self.shell_root.as_deref().filter(|_| matches!(server, Server::Shell))
    }
}

impl Launcher {
    /// Runs one command, to learn whether the sandbox works here.
    pub(crate) async fn probed(flags: &Flags) -> anyhow::Result<Self> {
        let data = flags.data.as_path();
        // The sandbox shows the system's folders, and a server's own files are often in /opt or /etc.
        let settings = [
            Some(std::path::absolute(".env")?),
            own_folder()?,
            flags.model.env_file().map(std::path::absolute).transpose()?,
        ];
        let secret =
            settings.into_iter().chain([Some(data.to_owned()), frontagent_settings::config_path()]).flatten();
        if flags.sandbox.is_none() && e2b_key().is_some() {
            tracing::warn!("E2B_API_KEY is set, but commands run on this machine. For E2B, set SANDBOX=e2b");
        }
        let sandbox = flags.sandbox.as_deref().unwrap_or("bwrap").to_owned();
        let launcher = Self { sandbox, hidden: secret.collect(), sandbox_problem: None };
        let problem = match launcher.sandbox.as_str() {
            "off" => Some("the studio was started with --sandbox off".to_owned()),
            name => launcher.probe(data).await.err().map(|error| describe_problem(name, &error)),
        };
        let is_container = matches!(launcher.sandbox.as_str(), "docker" | "podman");
        if cfg!(target_os = "macos") && is_container && problem.is_none() {
            tracing::warn!(
                "Previews need a Unix socket shared with a container, which may not work on a Mac. \
                 If they don't start, run the studio itself in Docker, or set SANDBOX=e2b"
            );
        }
        Ok(Self { sandbox_problem: problem, ..launcher })
    }

    pub(crate) fn is_remote(&self) -> bool {
        self.sandbox == "e2b"
    }

    /// With no network, and this much memory for each command.
    pub(crate) fn walls(&self, mebibytes: u64) -> Walls {
        let mut walls = Walls::default();
        walls
            .shell_arguments
            .extend([format!("--sandbox={}", self.sandbox), format!("--memory={mebibytes}")]);
        walls.shell_arguments.extend(self.hidden.iter().map(|path| format!("--hide={}", path.display())));
        walls.pass_on(&PASSED_ON);
        walls.pass_on(if self.is_remote() { &FOR_E2B } else { &[] });
        walls
    }

    /// For a conversation's workspace.
    pub(crate) fn servers(&self, root: &Path) -> Servers {
        Servers::new(root, Arc::new(self.walls(BASH_MIB)))
    }

    async fn probe(&self, data: &Path) -> anyhow::Result<()> {
        let scratch = tempfile::Builder::new().prefix(".probe").tempdir_in(data)?;
        // With no client it ends at once, and if the sandbox doesn't work it says why.
        let mut alone =
            tokio::process::Command::from(client::Launcher::command(&self.walls(BASH_MIB), Server::Shell)?);
        let output = alone.arg(scratch.path()).stdin(std::process::Stdio::null()).output().await?;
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

/// Why the sandbox failed, what is off without it, and how to get one.
fn describe_problem(sandbox: &str, error: &anyhow::Error) -> String {
    let remedy = match sandbox {
        "bwrap" => "Without bubblewrap, the bash tool and the app builder need Docker: pass --sandbox docker",
        "docker" => "The bash tool and the app builder need Docker: start it, and then restart the studio",
        "podman" => "The bash tool and the app builder need Podman: start it, and then restart the studio",
        _ => return format!("{error:#}"),
    };
    let cause = format!("{error:#}");
    format!("{}. {remedy}", cause.trim_end_matches('.'))
}

/// The working folder, where backups and logs gather, unless commands need it.
fn own_folder() -> io::Result<Option<PathBuf>> {
    let folder = std::env::current_dir()?;
    let is_below = |top: &&str| folder.parent().is_some_and(|parent| parent.starts_with(top));
    Ok(["/opt", "/etc"].iter().any(is_below).then_some(folder))
}
