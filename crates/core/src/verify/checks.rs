//! Running the project's own checks and the browser as a part of a run: approved, journalled and undoable.

use frontagent_mcp_kit::locked;
use frontagent_verify::steps::local_path;
use frontagent_verify::{Base, Options, Placement, Progress, Report, server};
use frontagent_workspace::{Original, Originals};
use url::Url;

use crate::checkpoint::Ending;
use crate::plan::AcceptanceStep;
use crate::session::Session;
use crate::{Check, Error, Event, Sandbox, TaskType};

/// The guard is left out, as the run has one of its own that knows what each step moved.
const CHECKS: [Check; 5] = [Check::Types, Check::Lint, Check::Build, Check::Tests, Check::Browser];

impl Session {
    pub(super) async fn run_checks(&self, acceptance: &[AcceptanceStep]) -> Result<Report, Error> {
        let mut options = self.check_options(acceptance, self.base().await?).await;
        loop {
            let report = self.run_checks_once(&mut options).await?;
            locked(&self.old_faulty_files).extend(report.evidence.old_faulty_files.iter().cloned());
            let held = &report.evidence.held_writes;
            let has_new = held.iter().any(|write| !options.allowed_writes.contains(write));
            if !has_new || !self.approves_writes(held.clone()).await? {
                return Ok(report);
            }
            options.allowed_writes.extend_from_slice(held);
            options.steps_may_write = self.has_granted_every_write().await;
        }
    }

    async fn run_checks_once(&self, options: &mut Options) -> Result<Report, Error> {
        let turn = self.disk_turn().await;
        let commands = self.scan().check_commands();
        self.approve_checks(&commands.iter().map(String::as_str).collect::<Vec<_>>()).await?;
        // They run side by side, so what they write is told from the user's work for all of them at once.
        let line = commands.join("; ");
        let venue = self.host.venue.as_deref();
        if !commands.is_empty() {
            self.begin_command(&turn, None, &line).await?;
        }
        if let Some(venue) = venue {
            venue.before_command().await.map_err(Error::Failed)?;
            options.server = Some(venue.serve().await);
        }

        let pass_on = |progress: Progress| self.pass_on(progress);
        let report = Box::pin(frontagent_verify::verify(options, &self.check_servers, &pass_on)).await;
        self.check_servers.stop_all().await;
        if let Some(venue) = venue {
            venue.after_command().await.map_err(Error::Failed)?;
        }
        self.mention_revert(&line, self.end_command(Ending::Succeeded).await?)?;
        Ok(report?)
    }

    /// The user's own server will show the change as soon as it is written, so it is looked at first.
    pub(super) async fn record_running_server(&self) -> Result<(), Error> {
        if !self.options.verify || self.running_server().await.is_none() {
            return Ok(());
        }
        let options = self.check_options(&[], Base::None).await;
        let outcome = Box::pin(frontagent_verify::record_base(&options, &self.check_servers)).await;
        self.check_servers.stop_all().await;
        Ok(outcome?)
    }

    /// Those whose old failures are the very thing to fix. A model's plan may add to what the task says, and the user's own decides.
    pub(crate) fn checks_to_mend(&self) -> Vec<Check> {
        if let Some(checks) = self.options.plan.as_ref().and_then(|plan| plan.must_pass.clone()) {
            return checks;
        }
        let planned =
            self.progress().plan.as_ref().and_then(|plan| plan.must_pass.clone()).unwrap_or_default();
        CHECKS.into_iter().filter(|check| planned.contains(check) || self.task.is_to_fix(*check)).collect()
    }

    async fn check_options(&self, acceptance: &[AcceptanceStep], base: Base) -> Options {
        let venue = self.host.venue.as_deref();
        let is_planned = !self.options.is_for_agents();
        let has_own_steps =
            self.options.plan.as_ref().is_some_and(|plan| plan.acceptance_steps() == acceptance);
        let is_remote = venue.is_some() || self.options.sandbox == Sandbox::E2b;
        let must_pass = self.checks_to_mend();
        Options {
            root: self.project.root.clone(),
            spec: self.project.spec.clone(),
            package_manager: self.options.package_manager.clone(),
            cache: self.host.cache.clone(),
            base,
            placement: if is_remote { Placement::OneAtATime } else { Placement::InPlace },
            command_timeout: venue.map(|venue| venue.command_timeout()),
            only: CHECKS.to_vec(),
            same: is_planned && self.task.must_keep_pages(),
            needs_tests: self.task.kind == TaskType::Test,
            audits_apart: true,
            steps: acceptance.to_vec(),
            steps_may_write: has_own_steps
                || venue.is_some()
                || self.host.allow_writes
                || self.has_granted_every_write().await,
            // An agent's steps may be about what an earlier turn or role has built. A mended check is its own proof.
            steps_must_be_new: is_planned
                && must_pass.is_empty()
                && !matches!(self.task.kind, TaskType::Refactor | TaskType::Test),
            must_pass,
            start_path: self.task.url.as_deref().map(local_path),
            server: self.running_server().await.map(Ok),
            recording: Some(self.ledger.run_id.clone()),
            variables: self.host.variables.clone(),
            ..Options::default()
        }
    }

    /// The project as it is, without the run's changes. A new project and a venue's have no faults to excuse.
    async fn base(&self) -> Result<Base, Error> {
        if self.host.venue.is_some() || self.progress().has_started_project {
            return Ok(Base::None);
        }
        let mut changes = self.changes().await?;
        let mut originals = Originals::new();
        for path in changes.changed {
            let copy = changes.copies.remove(&path);
            if copy.is_none() && changes.unrestorable.contains(&path) {
                continue;
            }
            let original =
                copy.map(|copy| Original { copy: self.project.root.join(copy.path), mode: Some(copy.mode) });
            originals.insert(path, original);
        }
        Ok(Base::Originals(originals))
    }

    /// The server that `--url` names, if it answers.
    async fn running_server(&self) -> Option<Url> {
        let url = Url::parse(self.task.url.as_deref()?).ok()?.join("/").ok()?;
        server::accepts(&url).await.then_some(url)
    }

    /// If the journal can't be written, the event that ends the checks says so.
    fn pass_on(&self, progress: Progress) {
        let _ = match progress {
            Progress::Started(check) => self.emit(Event::CheckStarted { check, baseline: false }),
            Progress::StartedOnBase(check) => self.emit(Event::CheckStarted { check, baseline: true }),
            Progress::Finished(result) => {
                self.emit(Event::CheckFinished { result: result.clone(), baseline: false })
            }
            Progress::FinishedOnBase(result) => {
                self.emit(Event::CheckFinished { result: result.clone(), baseline: true })
            }
            Progress::Serving(url) => self.emit(Event::ServerStarted { url: url.to_string() }),
            Progress::Notice(message) => self.notice_once(message.to_owned()),
            Progress::Visited { done, known } => {
                return self.ledger.tell(&Event::PagesVisited { done, known });
            }
            Progress::FeatureTried { feature, error } => {
                let event =
                    Event::FeatureTried { feature: feature.to_owned(), error: error.map(str::to_owned) };
                return self.ledger.tell(&event);
            }
        };
    }
}
