//! The state that the parts of one run share.

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard};

use frontagent_guard::Guard;
use frontagent_mcp_kit::client::Servers;
use frontagent_mcp_kit::locked;

use crate::model::Model;
use crate::project::Project;
use crate::scan::Scan;
use crate::{ApprovalRequest, Decision, Error, Event, Host, RunOptions, Usage, journal};

pub(crate) struct Session {
    /// `None` while only planning, which leaves no trace in the project.
    pub(crate) run_id: Option<String>,
    pub(crate) host: Host,
    pub(crate) options: RunOptions,
    pub(crate) project: Project,
    pub(crate) servers: Servers,
    pub(crate) model: Option<Model>,
    pub(crate) usage: Mutex<Usage>,
    /// The checkpoint from before the command that is running.
    pub(crate) open_checkpoint: Mutex<Option<String>>,
    pub(crate) has_snapshot: AtomicBool,
    scan: Mutex<Scan>,
    guard: Mutex<Guard>,
    disk: tokio::sync::Mutex<()>,
    question: tokio::sync::Mutex<()>,
}

/// The right to change the project. One write or command has it at a time, so that each change has one author.
pub(crate) struct DiskTurn<'a>(
    #[expect(dead_code, reason = "held, never read")] tokio::sync::MutexGuard<'a, ()>,
);

impl Session {
    pub(crate) fn open(host: Host, mut options: RunOptions) -> Result<Self, Error> {
        if options.task.trim().is_empty() {
            let summary = options.plan.as_ref().map(|plan| plan.summary.clone());
            options.task = summary.ok_or_else(|| {
                Error::Input("the task is empty. Say what to do, or give a plan".to_owned())
            })?;
        }
        if options.model.is_none() && options.plan.is_none() {
            return Err(Error::NoModel);
        }
        let project = Project::open(&host.project, options.sdd.as_deref())?;
        let guard = Guard::new(&project.root, project.spec.clone());
        Ok(Self {
            run_id: None,
            servers: Servers::new(&project.root, host.launcher.clone()),
            model: options.model.as_ref().map(Model::new).transpose()?,
            scan: Scan::of(&project.root, &guard)?.into(),
            guard: guard.into(),
            usage: Mutex::default(),
            open_checkpoint: Mutex::default(),
            has_snapshot: false.into(),
            disk: Default::default(),
            question: Default::default(),
            host,
            options,
            project,
        })
    }

    /// Journals the event first. If that fails, the action that it announces must not happen.
    pub(crate) fn emit(&self, event: Event) -> Result<(), Error> {
        let recorded = self.run_id.iter().try_for_each(|id| journal::record(&*self.host.journal, id, &event));
        (self.host.on_event)(&event);
        recorded
    }

    pub(crate) fn notice(&self, message: impl Into<String>) -> Result<(), Error> {
        self.emit(Event::Notice { message: message.into() })
    }

    pub(crate) async fn ask_user(&self, request: ApprovalRequest) -> Result<Decision, Error> {
        let _turn = self.question.lock().await;
        self.emit(Event::ApprovalRequested { request: request.clone() })?;
        let decision = self.host.approver.decide(&request).await;
        self.emit(Event::ApprovalAnswered { approved: decision == Decision::Approved })?;
        Ok(decision)
    }

    /// Fails unless the user approves `what`.
    pub(crate) async fn require_approval(&self, what: &str, request: ApprovalRequest) -> Result<(), Error> {
        match self.ask_user(request).await? {
            Decision::Approved => Ok(()),
            Decision::Declined => Err(Error::Failed(format!("{what} was declined"))),
            Decision::Unanswered(how) => Err(Error::Failed(format!("{what} needs approval: {how}"))),
        }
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

    /// The steps may have changed the scripts or the packages.
    pub(crate) fn rescan(&self) -> Result<(), Error> {
        let scan = Scan::of(&self.project.root, &self.guard())?;
        *locked(&self.scan) = scan;
        Ok(())
    }
}
