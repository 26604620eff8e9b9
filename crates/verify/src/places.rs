//! The folders in which commands run: the project itself, and scratch copies of it and of its base.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use frontagent_mcp_kit::client::{Launcher, Server, Servers};
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::monorepo::json_in;
use frontagent_mcp_kit::shell::{CommandState, RunCommand};
use frontagent_workspace::limits::COMMAND_TIMEOUT;
use frontagent_workspace::{Change, Scan, ScratchCopy, SiblingBuild, shell};
use futures::future::join_all;
use tokio::sync::OnceCell;

use crate::{Locator, Options, Placement};

/// The name of the copy that the dev server runs in.
const DEV_FOLDER: &str = "dev";

/// Starts MCP servers, and remembers them so that all can be ended.
pub struct ServerPool {
    launcher: Arc<dyn Launcher>,
    shell_arguments: Vec<String>,
    lifeline: Option<PathBuf>,
    started: Mutex<Vec<Arc<Servers>>>,
}

impl ServerPool {
    pub fn new(launcher: Arc<dyn Launcher>, shell_arguments: Vec<String>, lifeline: Option<PathBuf>) -> Self {
        Self { launcher, shell_arguments, lifeline, started: Mutex::default() }
    }

    pub async fn stop_all(&self) {
        let started = std::mem::take(&mut *locked(&self.started));
        join_all(started.iter().map(|servers| servers.stop_all())).await;
    }

    fn servers_in(&self, root: &Path) -> Arc<Servers> {
        self.add(
            Servers::new(root, self.launcher.clone())
                .with_arguments(Server::Shell, self.shell_arguments.clone()),
        )
    }

    /// `arguments` are those of `mcp-web`.
    pub(crate) fn browser_in(&self, root: &Path, arguments: Vec<String>) -> Arc<Servers> {
        self.add(Servers::new(root, self.launcher.clone()).with_arguments(Server::Web, arguments))
    }

    fn add(&self, mut servers: Servers) -> Arc<Servers> {
        if let Some(lifeline) = &self.lifeline {
            servers = servers.with_lifeline(lifeline.clone());
        }
        let servers = Arc::new(servers);
        locked(&self.started).push(servers.clone());
        servers
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Tree,
    Base,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Job {
    /// A type check, a linter or the tests.
    Read,
    /// A linter that may fix what it finds, or a type check that generates files first.
    Rewrite,
    Serve,
    /// The build, and serving what it has made.
    Build,
}

pub(crate) struct Place {
    pub(crate) root: PathBuf,
    pub(crate) locator: Locator,
    /// In a monorepo their root is the top, so that a sandbox has all of it.
    pub(crate) servers: Arc<Servers>,
    /// The package's folder under that.
    pub(crate) folder: Option<String>,
    /// What goes before each command.
    pub(crate) variables: &'static str,
    pub(crate) timeout: Option<Duration>,
}

impl Place {
    /// The error says why the command could not start.
    pub(crate) async fn run(&self, command: &str) -> Result<CommandState, String> {
        self.run_in(self.folder.clone(), command).await
    }

    async fn run_in(&self, folder: Option<String>, command: &str) -> Result<CommandState, String> {
        let call = RunCommand {
            command: format!("{}{command}", self.variables),
            working_directory: folder,
            timeout: Some(self.timeout.unwrap_or(COMMAND_TIMEOUT).as_millis() as u64),
            ..RunCommand::default()
        };
        Ok(self.servers.call(call).await.map_err(|error| error.to_string())?.typed)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Project,
    Dev,
    Build,
    Rewrite,
    Base,
    BaseBuild,
}

pub(crate) struct Places<'a> {
    options: &'a Options,
    pub(crate) pool: &'a ServerPool,
    change: Arc<Change>,
    folder: PathBuf,
    install: String,
    package_manager: &'static str,
    builds: Vec<SiblingBuild>,
    shares_output: bool,
    slots: [OnceCell<Result<Place, String>>; 6],
}

impl<'a> Places<'a> {
    pub(crate) fn new(
        options: &'a Options,
        pool: &'a ServerPool,
        scan: &Scan,
        change: Arc<Change>,
        builds: Vec<SiblingBuild>,
        folder: PathBuf,
    ) -> Self {
        Self {
            install: scan.install.clone(),
            package_manager: scan.package_manager,
            builds,
            shares_output: scan.dev_and_build_share_output(),
            slots: Default::default(),
            options,
            pool,
            change,
            folder,
        }
    }

    /// A copy is made at its first use. The error says why there can be none.
    pub(crate) async fn of(&self, side: Side, job: Job) -> Result<&Place, String> {
        let slot = self.slot(side, job);
        self.slots[slot as usize].get_or_init(|| self.prepare(slot)).await.as_ref().map_err(String::clone)
    }

    pub(crate) fn dev_folder(&self) -> PathBuf {
        self.folder.join(DEV_FOLDER)
    }

    /// Returns the other packages whose output must be made anew before this one can be checked.
    pub(crate) fn builds(&self) -> &[SiblingBuild] {
        &self.builds
    }

    fn slot(&self, side: Side, job: Job) -> Slot {
        let placement = self.options.placement;
        // Building another package in the project would overwrite what the user's own servers show.
        let needs_copy = self.builds.iter().any(|build| !build.scripts.is_empty());
        match (side, job) {
            (Side::Base, Job::Build) if self.shares_output => Slot::BaseBuild,
            (Side::Base, _) => Slot::Base,
            _ if placement == Placement::OneAtATime => Slot::Project,
            (_, Job::Rewrite) => Slot::Rewrite,
            (_, Job::Read) if needs_copy || placement == Placement::ScriptsAside => Slot::Rewrite,
            (_, Job::Serve) if needs_copy || self.shares_output || placement == Placement::ServeAside => {
                Slot::Dev
            }
            (_, Job::Build)
                if needs_copy
                    || self.shares_output
                    || matches!(placement, Placement::BuildAside | Placement::ScriptsAside)
                    || self.options.server.is_some() =>
            {
                Slot::Build
            }
            _ => Slot::Project,
        }
    }

    async fn prepare(&self, slot: Slot) -> Result<Place, String> {
        let name = match slot {
            Slot::Project => {
                let place = self.place_at(&self.options.root, self.change.tree.top());
                let place = Place { timeout: self.options.command_timeout, ..place };
                self.build_siblings(&place, self.change.tree.top()).await?;
                return Ok(place);
            }
            Slot::Dev => DEV_FOLDER,
            Slot::Build => "build",
            Slot::Rewrite => "rewrite",
            Slot::Base => "base",
            Slot::BaseBuild => "base-build",
        };
        let is_base = matches!(slot, Slot::Base | Slot::BaseBuild);
        let change = self.change.clone();
        let folder = self.folder.join(name);
        let make = move || -> Result<_, Box<dyn std::error::Error + Send + Sync>> {
            let tree = if is_base { change.base.as_ref().ok_or("there is no base")? } else { &change.tree };
            let copy = ScratchCopy::of(tree, folder)?;
            let mut is_ready = true;
            if is_base && change.base_needs_install {
                is_ready = copy.has_install_for(tree)?;
            } else {
                copy.share_packages(tree)?;
            }
            Ok((copy, is_ready))
        };
        let (copy, is_ready) = off_thread(make).await.map_err(|error| error.to_string())?;

        // pnpm would see that its packages have moved, and install them again.
        let is_pnpm = self.package_manager == "pnpm";
        let variables = if is_pnpm { "pnpm_config_verify_deps_before_run=false " } else { "" };
        let place = Place { variables, ..self.place_at(&copy.root, &copy.top) };
        if let (false, Some(base)) = (is_ready, &self.change.base) {
            let state = place.run(&self.install).await?;
            if let Some(failure) = shell::failure(&self.install, &state) {
                return Err(format!("its packages can't be installed: {failure}"));
            }
            copy.note_install_for(base).map_err(|error| error.to_string())?;
        }
        for build in self.builds.iter().filter(|build| !build.scripts.is_empty()) {
            copy.clear_output(build).map_err(|error| error.to_string())?;
        }
        self.build_siblings(&place, &copy.top).await?;
        Ok(place)
    }

    fn place_at(&self, root: &Path, top: &Path) -> Place {
        let folder = self.change.tree.folder();
        Place {
            root: root.to_owned(),
            locator: Locator::new(root),
            servers: self.pool.servers_in(top),
            folder: (!folder.is_empty()).then(|| folder.to_owned()),
            variables: "",
            timeout: None,
        }
    }

    async fn build_siblings(&self, place: &Place, top: &Path) -> Result<(), String> {
        for SiblingBuild { folder, scripts, .. } in &self.builds {
            // The base may lack the package, or the script.
            let manifest = json_in(&top.join(folder).join("package.json"));
            for script in scripts.iter().filter(|script| manifest["scripts"][script].is_string()) {
                let command = format!("{} run {}", self.package_manager, shell::quoted(script));
                let state = place.run_in(Some(folder.clone()), &command).await?;
                if let Some(failure) = shell::failure(&command, &state) {
                    return Err(format!("it needs {folder}, which can't be built: {failure}"));
                }
            }
        }
        Ok(())
    }
}

/// For work that reads many files or computes, so that the other checks go on meanwhile.
pub(crate) async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(value) => value,
        Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
        // The runtime is shutting down, and this task with it.
        Err(_) => std::future::pending().await,
    }
}
