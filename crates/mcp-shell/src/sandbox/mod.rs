//! Where commands run. A sandbox turns a command into the command line that runs it inside.

mod bwrap;
mod container;
mod e2b;
mod quota;
mod surroundings;
mod variables;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use clap::{Args, ValueEnum};
use frontagent_mcp_kit::leftovers::Leftover;
use frontagent_mcp_kit::platform;
use frontagent_mcp_kit::shell::RunCommand;

use self::bwrap::Bwrap;
use self::container::Container;
use self::e2b::E2b;
pub(crate) use self::e2b::stand_in_if_asked;
use crate::limits::{DEFAULT_SANDBOX_MIB, DEFAULT_SANDBOX_PROCESSES};

/// Inside the project and read-only: a hook in `.git` would run outside, and undo trusts the snapshots.
const KEPT_READ_ONLY: [&str; 2] = [".git", ".frontagent"];

pub(crate) trait Sandbox: Send + Sync {
    fn launch(&self, args: &RunCommand, folder: &Path) -> Launch;

    /// What a command inside can't do, for a model that meets a failure.
    fn walls(&self) -> Option<String>;

    /// What was asked for and doesn't hold on this system.
    fn notice(&self) -> Option<String> {
        None
    }

    /// Comes when the server ends.
    fn close(&self) {}
}

#[derive(Default)]
pub(crate) struct Launch {
    pub(crate) words: Vec<String>,
    pub(crate) variables: Vec<(&'static str, String)>,
    /// Variables of the server's that the process is started without.
    pub(crate) withheld: Vec<OsString>,
    pub(crate) leftover: Option<Leftover>,
}

#[derive(Args)]
pub(crate) struct SandboxFlags {
    /// Where commands run
    #[arg(long, value_enum, default_value_t = Kind::None)]
    sandbox: Kind,
    /// Whether a sandbox shares this machine's network, as installs and dev servers need [default: off]
    #[arg(long, value_enum)]
    network: Option<Switch>,
    /// Memory for each sandboxed command [default: 4096]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u64).range(16..1 << 30))]
    memory: Option<u64>,
    /// Processes and threads for each sandboxed command [default: 1024]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(8..1 << 22))]
    max_processes: Option<u64>,
    /// A file or folder among the system's, such as in /opt, that a sandbox must not show
    #[arg(long, value_name = "PATH")]
    hide: Vec<PathBuf>,
    /// A folder outside the project that a sandbox shows too, read-only
    #[arg(long, value_name = "PATH")]
    show: Vec<PathBuf>,
    /// Where the root is a package of a monorepo, let a sandbox write in all of that, which it otherwise only shows
    #[arg(long)]
    workspace: bool,
    /// A variable that commands in bubblewrap or a container get too
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pass_env: Vec<String>,
    /// The container's image [default: node:22], or E2B's template [default: E2B_TEMPLATE, or else base]
    #[arg(long)]
    image: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    /// On this machine, as the user
    None,
    /// In bubblewrap, on Linux
    Bwrap,
    /// In a container, with Docker or else Podman
    Docker,
    /// In a container, with Podman
    Podman,
    /// In E2B's cloud, on a copy of the project, with E2B_API_KEY
    E2b,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Switch {
    On,
    Off,
}

struct Confinement {
    root: PathBuf,
    /// The root, or the top of its monorepo.
    writable: PathBuf,
    /// What the project needs to read beyond that. It may hold the root.
    surroundings: Vec<PathBuf>,
    /// Real paths. A container shows none of them anyway.
    hidden: Vec<PathBuf>,
    shown: Vec<PathBuf>,
    passed_variables: Vec<String>,
    network: bool,
    memory_mib: u64,
    processes: u64,
}

impl SandboxFlags {
    /// Fails unless the sandbox works here.
    pub(crate) fn open(self, root: &Path) -> anyhow::Result<Box<dyn Sandbox>> {
        let has_image = !matches!(self.sandbox, Kind::None | Kind::Bwrap);
        ensure!(has_image || self.image.is_none(), "--image needs --sandbox docker, podman or e2b");
        if self.sandbox == Kind::None {
            let confines = self.network == Some(Switch::Off) || self.memory.or(self.max_processes).is_some();
            ensure!(!confines, "--network off, --memory and --max-processes need --sandbox");
            ensure!(self.hide.is_empty(), "--hide needs --sandbox");
            ensure!(self.show.is_empty(), "--show needs --sandbox");
            return Ok(Box::new(Host));
        }
        ensure!(root.to_str().is_some(), "a sandbox needs a root whose path is UTF-8");
        ensure!(
            !home().is_some_and(|home| home.starts_with(root)),
            "a sandbox hides the home folder, which is in the root {}. Name a project's folder",
            root.display()
        );
        let real = |path: &PathBuf| path.canonicalize().with_context(|| format!("--show {}", path.display()));
        let hidden: Vec<_> = self.hide.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let top = surroundings::top(root, &hidden);
        let mut surroundings = Vec::from_iter(surroundings::git_folder(&top));
        let writable = if self.workspace { top.clone() } else { root.to_owned() };
        if top != writable {
            surroundings.insert(0, top);
        }
        let confinement = Confinement {
            root: root.to_owned(),
            writable,
            surroundings,
            hidden,
            shown: self.show.iter().map(real).collect::<Result<_, _>>()?,
            passed_variables: self.pass_env,
            network: self.network == Some(Switch::On),
            memory_mib: self.memory.unwrap_or(DEFAULT_SANDBOX_MIB),
            processes: self.max_processes.unwrap_or(DEFAULT_SANDBOX_PROCESSES),
        };
        let engines = if self.sandbox == Kind::Docker { &["docker", "podman"][..] } else { &["podman"] };
        let sandbox: anyhow::Result<Box<dyn Sandbox>> = match self.sandbox {
            Kind::E2b => E2b::open(self.image, confinement).map(|it| Box::new(it) as _),
            Kind::Docker | Kind::Podman => {
                Container::open(engines, self.image.unwrap_or("node:22".to_owned()), confinement)
                    .map(|it| Box::new(it) as _)
            }
            _ if !cfg!(target_os = "linux") => Err(anyhow::anyhow!("bubblewrap runs only on Linux")),
            _ => Bwrap::open(confinement).map(|it| Box::new(it) as _),
        };
        sandbox.context("the sandbox is unavailable, and nothing runs without it")
    }
}

impl Confinement {
    fn walls(&self) -> Option<String> {
        let network = if self.network { "" } else { ", and no network unless the user adds --network on" };
        Some(format!(
            "in a sandbox, with only the project writable, .git read-only, few variables unless the user names \
             more with --pass-env{network}"
        ))
    }

    fn read_only(&self) -> impl Iterator<Item = String> {
        // Mounting a link would show what it points at.
        let mut folders = vec![&self.writable, &self.root];
        folders.dedup();
        let paths = folders.into_iter().flat_map(|folder| KEPT_READ_ONLY.map(|name| folder.join(name)));
        paths
            .filter(|path| path.exists() && !path.is_symlink())
            .chain(self.shown.clone())
            .map(|path| text(&path))
    }
}

struct Host;

impl Sandbox for Host {
    fn launch(&self, args: &RunCommand, _: &Path) -> Launch {
        Launch {
            words: vec![text(platform::shell()), "-c".into(), "--".into(), args.command.clone()],
            ..Launch::default()
        }
    }

    fn walls(&self) -> Option<String> {
        None
    }
}

impl Launch {
    /// Runs it to its end, for its stdout. The error has its stderr.
    fn probe(self, folder: &Path) -> anyhow::Result<String> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).env("PATH", platform::search_path()).envs(self.variables);
        let output = command.current_dir(folder).stdin(Stdio::null()).output()?;
        ensure!(
            output.status.success(),
            "{} says: {}",
            self.words[0],
            String::from_utf8_lossy(&output.stderr).trim()
        );
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    fn of(words: &[&str]) -> Self {
        Self { words: words.iter().map(ToString::to_string).collect(), ..Self::default() }
    }

    fn add(&mut self, words: &[&str]) {
        self.words.extend(words.iter().map(ToString::to_string));
    }
}

fn home() -> Option<PathBuf> {
    std::env::home_dir()?.canonicalize().ok().filter(|home| home.parent().is_some())
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
