//! The state that the parts of one run share.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use frontagent_guard::Guard;
use frontagent_mcp_kit::client::Servers;
use frontagent_mcp_kit::locked;
use frontagent_skills::Library;
use frontagent_verify::ServerPool;
use frontagent_workspace::Scan;

use crate::journal::{Ledger, Progress};
use crate::model::Model;
use crate::project::Project;
use crate::secrets::Secrets;
use crate::tool_servers::CustomTool;
use crate::{Error, Event, Host, RunOptions, Server, Task, command, lock};

pub(crate) struct Session {
    pub(crate) host: Host,
    pub(crate) options: RunOptions,
    pub(crate) task: Task,
    pub(crate) project: Project,
    pub(crate) servers: Servers,
    /// The servers that the checks start for themselves.
    pub(crate) check_servers: ServerPool,
    pub(crate) model: Option<Model>,
    pub(crate) ledger: Arc<Ledger>,
    /// By step: what it saw, or that its background command is up. Neither outlives this process.
    pub(crate) seen: Mutex<BTreeMap<String, String>>,
    /// By step: the images that a tool of the user's own returned to an agent, each in base64.
    pub(crate) seen_images: Mutex<BTreeMap<String, Vec<String>>>,
    /// What a dry run would have written. `None` for a file that it would have removed.
    pub(crate) rehearsed: Mutex<BTreeMap<String, Option<String>>>,
    /// Files in which a script finds only errors that are older than the run.
    pub(crate) old_faulty_files: Mutex<BTreeSet<String>>,
    /// Its project is a scratch copy of a template.
    pub(crate) is_preview: bool,
    /// A turn of a chat holds these from its first change on.
    pub(crate) turn_lock: tokio::sync::OnceCell<(lock::Lifeline, lock::ProjectLock)>,
    pub(crate) custom_tools: OnceLock<Vec<CustomTool>>,
    secrets: OnceLock<Secrets>,
    library: OnceLock<Library>,
    scan: Mutex<Scan>,
    guard: Mutex<Guard>,
    disk: tokio::sync::Mutex<()>,
}

/// The right to change the project. One write or command has it at a time, so that each change has one author.
pub(crate) struct DiskTurn<'a>(
    #[expect(dead_code, reason = "held, never read")] tokio::sync::MutexGuard<'a, ()>,
);

impl Session {
    pub(crate) fn open(host: Host, options: RunOptions, ledger: Arc<Ledger>) -> Result<Self, Error> {
        let project = Project::open(&host.project, options.sdd.as_deref())?;
        let guard = Guard::new(&project.root, project.spec.clone());
        let shell_arguments = command::shell_arguments(&options);
        let lifeline = lock::lifeline_path(&project.root, &ledger.run_id);
        let servers = Servers::new(&project.root, host.launcher.clone())
            .with_arguments(Server::Shell, shell_arguments.clone())
            .with_lifeline(lifeline.clone());
        // A chat keeps its model from turn to turn, so the notices go to the listener and not to one turn's journal.
        let listener = host.on_event.clone();
        let on_notice = move |message: &str| listener(&Event::Notice { message: message.to_owned() });
        Ok(Self {
            model: options.model.as_ref().map(|settings| Model::new(settings, on_notice)).transpose()?,
            scan: Scan::of(&project.root, &guard, options.package_manager.as_deref())?.into(),
            task: Task::of(&options),
            guard: guard.into(),
            seen: Mutex::default(),
            seen_images: Mutex::default(),
            rehearsed: Mutex::default(),
            old_faulty_files: Mutex::default(),
            is_preview: false,
            turn_lock: Default::default(),
            custom_tools: OnceLock::new(),
            secrets: OnceLock::new(),
            library: OnceLock::new(),
            disk: Default::default(),
            check_servers: ServerPool::new(host.launcher.clone(), shell_arguments, Some(lifeline)),
            servers,
            ledger,
            host,
            options,
            project,
        })
    }

    pub(crate) fn emit(&self, event: Event) -> Result<(), Error> {
        self.ledger.emit(event)
    }

    /// Begins the stream of a run's events.
    pub(crate) fn announce(&self, task: String) -> Result<(), Error> {
        let model = self.options.model.as_ref().map(|settings| settings.model.clone());
        self.emit(Event::RunStarted {
            run_id: self.ledger.run_id.clone(),
            task,
            task_type: self.task.kind,
            model,
        })?;
        if self.options.sandbox == crate::Sandbox::E2b {
            self.notice("commands run in E2B's cloud, on a copy of the project")?;
        }
        if let Some(warning) = self.project.spec_warning() {
            self.notice_once(warning)?;
        }
        Ok(())
    }

    pub(crate) fn notice(&self, message: impl Into<String>) -> Result<(), Error> {
        self.emit(Event::Notice { message: message.into() })
    }

    pub(crate) fn progress(&self) -> MutexGuard<'_, Progress> {
        self.ledger.progress()
    }

    /// The snapshot that holds all of this run's changes.
    pub(crate) fn batch(&self) -> Option<String> {
        Some(self.ledger.run_id.clone())
    }

    pub(crate) async fn disk_turn(&self) -> DiskTurn<'_> {
        DiskTurn(self.disk.lock().await)
    }

    pub(crate) fn guard(&self) -> MutexGuard<'_, Guard> {
        locked(&self.guard)
    }

    pub(crate) fn scan(&self) -> Scan {
        locked(&self.scan).clone()
    }

    pub(crate) fn secrets(&self) -> &Secrets {
        self.secrets.get_or_init(|| {
            Secrets::of(&self.project.root, self.options.model.as_ref()).with(self.host.variables.values())
        })
    }

    pub(crate) fn library(&self) -> &Library {
        self.library.get_or_init(|| Library::find(&self.project.root, &self.host.skill_folders))
    }

    /// Drops every promise, and reads the project afresh.
    pub(crate) fn rescan(&self) {
        let mut guard = self.guard();
        guard.reset();
        for (path, text) in locked(&self.rehearsed).iter() {
            text.iter().for_each(|text| guard.assume(path, text));
        }
        drop(guard);
        self.refresh();
    }

    /// Reads the project afresh: a step may have changed its scripts or packages.
    pub(crate) fn refresh(&self) {
        if let Some(secrets) = self.secrets.get() {
            secrets.read_again(&self.project.root);
        }
        let mut guard = self.guard();
        guard.refresh();
        // The run had a readable package.json when it began. If it has broken that, the guard says where.
        if let Ok(scan) = Scan::of(&self.project.root, &guard, self.options.package_manager.as_deref()) {
            *locked(&self.scan) = scan;
        }
    }

    /// The work is boxed first, as its copies would overflow a thread's usual stack in a debug build.
    pub(crate) fn until_cancelled<T>(
        &self,
        work: impl Future<Output = Result<T, Error>>,
    ) -> impl Future<Output = Result<T, Error>> {
        let work = self.host.cancel.run_until_cancelled(Box::pin(work));
        async { work.await.unwrap_or(Err(Error::Cancelled)) }
    }
}
