//! A project that one run has open.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use frontagent_guard::Guard;
use frontagent_mcp_kit::client::{CallError, Launcher, Server, Servers};
use frontagent_mcp_kit::file::{Changes, Rollback};
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::monorepo::Monorepo;
use tokio::sync::OnceCell;

use crate::lock::{Lifeline, lifeline_path};
use crate::{Environment, Journal, Project, ProjectLock, ProjectPath, Scan, WorkspaceError};

pub struct WorkspaceOptions {
    pub launcher: Arc<dyn Launcher>,
    /// The flags of `mcp-shell`, such as its sandbox and what it denies.
    pub shell_arguments: Vec<String>,
    pub package_manager: Option<String>,
    pub environment: Option<Arc<dyn Environment>>,
    /// Files are then written only to memory.
    pub dry_run: bool,
}

/// Each comes with its package's folder.
type Scans = Arc<[(String, Scan)]>;

pub struct Workspace {
    pub project: Project,
    pub options: WorkspaceOptions,
    pub journal: Arc<Journal>,
    pub servers: Servers,
    scan: Mutex<Scan>,
    other_scans: Mutex<Option<Scans>>,
    guard: Mutex<Guard>,
    /// What a dry run would have written. It has `None` for a file that it would have removed.
    pretended: Mutex<BTreeMap<String, Option<String>>>,
    writer: tokio::sync::Mutex<()>,
    project_lock: OnceCell<(Lifeline, ProjectLock)>,
}

/// The right to change the project. One write or command has it at a time, so that each change has one author.
pub struct WriteLock<'a> {
    workspace: &'a Workspace,
    _held: tokio::sync::MutexGuard<'a, ()>,
}

impl Deref for WriteLock<'_> {
    type Target = Workspace;

    fn deref(&self) -> &Workspace {
        self.workspace
    }
}

impl Workspace {
    pub fn open(
        mut project: Project,
        journal: Arc<Journal>,
        options: WorkspaceOptions,
    ) -> Result<Self, WorkspaceError> {
        // An environment keeps a copy of the project's own folder alone.
        if options.environment.is_some() {
            project.monorepo = None;
        }
        let guard = project.new_guard();
        let monorepo = project.monorepo.as_ref();
        let scan = Scan::of(&project.root, monorepo, &guard, options.package_manager.as_deref())?;
        let mut shell_arguments = options.shell_arguments.clone();
        if project.top() != project.root {
            shell_arguments.push("--workspace".to_owned());
        }
        let servers = file_servers(&project.root, project.top(), options.launcher.clone())
            .with_arguments(Server::Shell, shell_arguments)
            .with_lifeline(lifeline_path(&project.root, &journal.run_id));
        Ok(Self {
            project,
            options,
            journal,
            servers,
            scan: Mutex::new(scan),
            other_scans: Mutex::default(),
            guard: Mutex::new(guard),
            pretended: Mutex::default(),
            writer: Default::default(),
            project_lock: OnceCell::new(),
        })
    }

    /// Keeps other runs out of the project, and stores the journal. Call it before the first change.
    pub async fn claim(&self) -> Result<(), WorkspaceError> {
        let take = || async { self.hold(ProjectLock::take(&self.project.root).await?) };
        self.project_lock.get_or_try_init(take).await?;
        self.journal.keep()
    }

    /// Does as [`Self::claim`] with a lock that the caller took before it read the journal.
    pub fn claim_with(&self, lock: ProjectLock) -> Result<(), WorkspaceError> {
        drop(self.project_lock.set(self.hold(lock)?));
        self.journal.keep()
    }

    fn hold(&self, lock: ProjectLock) -> Result<(Lifeline, ProjectLock), WorkspaceError> {
        Ok((lock.lifeline(&self.journal)?, lock))
    }

    /// Each of the run's servers holds a lock on this file, which the next run waits for.
    pub fn lifeline(&self) -> PathBuf {
        lifeline_path(&self.project.root, &self.journal.run_id)
    }

    pub async fn write_lock(&self) -> WriteLock<'_> {
        WriteLock { workspace: self, _held: self.writer.lock().await }
    }

    pub fn guard(&self) -> MutexGuard<'_, Guard> {
        locked(&self.guard)
    }

    pub fn scan(&self) -> Scan {
        locked(&self.scan).clone()
    }

    /// Returns the scans of the rest of the monorepo, each with its folder. Verifying tells of one that can't be read.
    pub fn other_scans(&self) -> Scans {
        let scan_all = || {
            let Project { root, monorepo, .. } = &self.project;
            // The run may have added a package.
            let Some(monorepo) = monorepo.as_ref().and_then(|_| Monorepo::around(root)) else {
                return Arc::default();
            };
            let scans = Scan::of_other_packages(root, &monorepo, self.options.package_manager.as_deref());
            scans.into_iter().filter_map(|(folder, scan)| Some((folder, scan.ok()?))).collect()
        };
        locked(&self.other_scans).get_or_insert_with(scan_all).clone()
    }

    /// Returns each package that has a page, with its folder. The project's own comes first, and its folder is empty.
    pub fn apps(&self) -> Vec<(String, Scan)> {
        let mut apps = vec![(String::new(), self.scan())];
        apps.extend(self.other_scans().iter().filter(|(_, scan)| scan.has_page).cloned());
        apps.retain(|(_, scan)| scan.has_page);
        apps
    }

    /// Returns what `pick` takes from the scan of each package, with no command twice.
    pub fn commands_of_all(&self, pick: impl Fn(&Scan) -> Vec<String>) -> Vec<String> {
        let mut commands = pick(&self.scan());
        for (_, scan) in self.other_scans().iter() {
            for command in pick(scan) {
                if !commands.contains(&command) {
                    commands.push(command);
                }
            }
        }
        commands
    }

    pub fn environment(&self) -> Option<&dyn Environment> {
        self.options.environment.as_deref()
    }

    /// Returns `None` if there is no such file, or a dry run would have removed it.
    pub fn read(&self, path: &ProjectPath) -> Result<Option<String>, WorkspaceError> {
        match locked(&self.pretended).get(path.as_str()) {
            Some(text) => Ok(text.clone()),
            None => self.project.read(path),
        }
    }

    /// Reads the project afresh, as a step may have changed its scripts or packages.
    pub fn refresh(&self) {
        let mut guard = self.guard();
        guard.refresh();
        // The run had a readable package.json when it began. If it has broken that, the guard says where.
        let Project { root, monorepo, .. } = &self.project;
        if let Ok(scan) = Scan::of(root, monorepo.as_ref(), &guard, self.options.package_manager.as_deref()) {
            *locked(&self.scan) = scan;
        }
        *locked(&self.other_scans) = None;
    }

    /// Does as [`Self::refresh`], and makes the guard forget the files and packages that it was promised.
    pub fn drop_promises(&self) {
        self.guard().reset();
        for (path, text) in self.pretended_files() {
            self.pretend(&path, text);
        }
        self.refresh();
    }

    /// Returns all that the run has changed. Its `conflicts` are the files that someone else has changed too.
    pub async fn changes(&self) -> Result<Changes, WorkspaceError> {
        if !self.journal.state().has_acted {
            return Ok(Changes::default());
        }
        let comparison =
            Rollback { snapshot_id: self.journal.run_id.clone(), dry_run: true, ..Rollback::default() };
        match self.servers.call(comparison).await {
            // The one write that was begun never reached the server.
            Err(CallError::Failed(_)) if !self.journal.state().has_changed() => Ok(Changes::default()),
            answer => Ok(answer?.typed),
        }
    }

    /// Returns what a dry run would have written, with `None` for a file that it would have removed.
    pub fn pretended_files(&self) -> BTreeMap<String, Option<String>> {
        locked(&self.pretended).clone()
    }

    pub(crate) fn pretend(&self, path: &str, text: Option<String>) {
        if let Some(text) = &text {
            self.guard().assume(path, text);
        }
        locked(&self.pretended).insert(path.to_owned(), text);
    }

    /// Names the snapshot that holds all of this run's changes.
    pub(crate) fn batch(&self) -> Option<String> {
        Some(self.journal.run_id.clone())
    }
}

/// Returns servers whose `mcp-file` reaches all of the monorepo under `top`, and names each file as `root` does.
pub(crate) fn file_servers(root: &Path, top: &Path, launcher: Arc<dyn Launcher>) -> Servers {
    let servers = Servers::new(root, launcher);
    if top == root {
        return servers;
    }
    servers.with_arguments(Server::File, vec![top.to_string_lossy().into_owned()])
}
