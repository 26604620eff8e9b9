//! One run of core on a draft, and the version that comes of it.

use std::sync::Arc;

use frontagent_core::{
    CheckOutcome, Event, Host, ResumeOptions, RunOptions, RunReport, Status, TaskType, team,
};

use super::checkpoint::Checkpoint;
use super::draft::{Draft, apart};
use super::narrator::{Conclusion, Narrator};
use super::{Job, evidence, numbered, store_made};
use crate::config::Offered;
use crate::db::StoredVersion;
use crate::error::{Answer, Code, Reason, Refusal};
use crate::limits::{AGENT_ROUNDS, MAX_FIXES};
use crate::project_state::{Brief, Crew, Ending, Transition, Work};
use crate::types::{Origin, Verdict, Version};

pub(super) struct Built {
    pub(super) ending: Ending,
    /// Absent if no file changed.
    pub(super) version: Option<Version>,
    /// How it ended, in a line. Absent for a question.
    pub(super) news: Option<String>,
}

/// What a run has left, before any of it is stored.
struct Run<'a> {
    brief: &'a Brief,
    base: StoredVersion,
    host: Host,
    draft: Arc<Draft>,
    narrator: Arc<Narrator>,
    report: RunReport,
}

impl Job {
    /// In a race it has a `lane`, and leaves the ending of the work to the race.
    pub(super) async fn build(
        &self,
        offered: &Offered,
        work: &Work,
        brief: &Brief,
        lane: Option<u8>,
    ) -> Answer<Built> {
        let Some(run) = self.run_core(offered, work, brief, lane).await? else {
            return Ok(Built { ending: Ending::Paused, version: None, news: None });
        };
        let (mut ending, mut problem) = self.ending_of(&run);
        if let Some(problem) = &problem {
            self.record(problem).await;
        }
        let is_question = brief.kind == TaskType::Query || run.report.answer.is_some();
        let mut made = None;
        let mut examined = None;
        let mut conclusion = Conclusion::default();
        if !is_question {
            let found = self.found_by(&run, ending, &mut conclusion).await?;
            if found.files != run.base.files {
                let shown = Version {
                    parent: work.base,
                    origin: Origin::Build,
                    summary: run.narrator.summary(),
                    model: Some(offered.name.clone()),
                    tokens: run.draft.meter.spent(),
                    ..found.shown
                };
                made = Some(
                    numbered(self.db(), &self.project.id, work, StoredVersion { shown, ..found }).await?,
                );
            } else if ending == Ending::Done || ending == Ending::Rejected && run.was_base_examined() {
                examined = Some(found);
            } else if ending == Ending::Rejected {
                // What failed was a change that is gone again, so the version in use keeps its verdict.
                ending = Ending::Failed;
                problem = Some(Reason::NothingChanged.into());
                conclusion.verdict = Some(Verdict::Unfinished);
            }
        }

        if let Some(faults) = run.narrator.faults_before_writes()
            && brief.examines_base()
            && matches!(ending, Ending::Rejected | Ending::Failed)
            && examined.is_none()
        {
            // QA found these in the version in use, and no fix has mended them.
            let mut base = run.base.clone();
            base.shown.verdict = Some(Verdict::Failed);
            base.shown.problems = faults.problems;
            base.shown.failing_features = faults.features;
            examined = Some(base);
        }

        let mut change = self.timeline.change().await?;
        let mut version = None;
        if let Some(made) = made {
            let shown = made.shown.clone();
            version = Some(Version { number: store_made(&mut change.project, made).await?, ..shown });
        }
        if let Some(examined) = examined {
            change.project.store_version(&examined).await?;
        }
        conclusion.version = version.as_ref().map(|version| version.number);
        let news = conclusion
            .verdict
            .map(|verdict| news_of(verdict, conclusion.version, run.report.error.as_deref()));
        if lane.is_none() {
            change.project.apply(Transition::End(ending, conclusion.version))?;
        }
        conclusion.answer = run.report.answer.map(|answer| answer.text);
        run.narrator.conclude(ending, problem, conclusion);
        change.commit().await?;
        Ok(Built { ending, version, news })
    }

    /// Goes on from the work's checkpoint, if it has one. Returns `None` if the job is stopped before its turn.
    async fn run_core<'a>(
        &self,
        offered: &Offered,
        work: &Work,
        brief: &'a Brief,
        lane: Option<u8>,
    ) -> Answer<Option<Run<'a>>> {
        let base = self.db().version(&self.project.id, Some(work.base)).await?;
        let earlier = evidence::titles(&base.evidence);
        let narrator = Arc::new(Narrator::new(self.timeline.clone(), brief, earlier, &offered.name, lane));
        let checkpoint = Arc::new(Checkpoint::of(&self.builder, &self.project.id, work, lane));
        let readable = self.stop.run_until_cancelled(self.with_readable_manifest(offered, &base.files));
        let Some(files) = readable.await.transpose()? else { return Ok(None) };
        let Some((mut host, draft, _turn)) = Draft::in_turn(self, &files, Some(&checkpoint)).await? else {
            return Ok(None);
        };
        let mut options = self.options_for(offered, brief, &base).await?;
        if brief.kind == TaskType::Debug && files != base.files && draft.install_problem.is_none() {
            // The broken package.json was the bug, so all that is left is to try the app.
            options.task = include_str!("try.md").to_owned();
            options.task_type = Some(TaskType::Modify);
            options.team = None;
        }
        if let Some(problem) = &draft.install_problem {
            let is_manifests_fault =
                matches!(problem.reason, Reason::BadManifest { .. } | Reason::ForeignPackage { .. });
            let is_asked_to_fix = brief.kind == TaskType::Debug && problem.code == Code::BuildFailed;
            if !is_manifests_fault && !is_asked_to_fix {
                return Err(problem.clone());
            }
            options.task += &format!(
                "\n\nThe packages can't be installed, so mend package.json first: {}",
                problem.error
            );
        }

        let save = {
            let tree = draft.tree.clone();
            let is_aside = work.order.is_aside();
            // The failure is in the log, and the work is still worth finishing.
            Arc::new(move || !is_aside && checkpoint.save(&tree, true).is_ok())
        };
        host.on_event = {
            let narrator = narrator.clone();
            let meter = draft.meter.clone();
            let save = save.clone();
            Arc::new(move |event| {
                if is_progress(event) {
                    save();
                }
                narrator.hear(event, &meter);
            })
        };
        let own_host = host.clone();
        let run = move || async move {
            let report = run_or_resume(own_host, options).await;
            if !report.as_ref().is_ok_and(|report| report.status == Status::Succeeded) {
                save();
            }
            report
        };
        let report = apart(run).await?;
        draft.stop_serving().await;
        let report = match (report, narrator.report()) {
            (Ok(report), _) | (Err(_), Some(report)) => report,
            (Err(error), None) => {
                return Err(draft.meter.outage().unwrap_or(draft.explain(&error.to_string())));
            }
        };
        Ok(Some(Run { brief, base, host, draft, narrator, report }))
    }

    /// An outage is no fault of the app, so it pauses the work whatever the checks have said so far.
    fn ending_of(&self, run: &Run) -> (Ending, Option<Refusal>) {
        let outage = run.draft.meter.outage();
        match run.report.status {
            Status::Succeeded => (Ending::Done, None),
            Status::Unverified => (Ending::Done, outage),
            Status::Failed if outage.is_some() => (Ending::Paused, outage),
            Status::Failed if run.report.checks.iter().any(|check| check.outcome == CheckOutcome::Failed) => {
                (Ending::Rejected, None)
            }
            Status::Failed => {
                // What is written is worth going on from, as the cause may be a passing one.
                let ending =
                    if run.report.changed_files.is_empty() { Ending::Failed } else { Ending::Paused };
                (ending, Some(run.draft.explain(run.report.error.as_deref().unwrap_or_default())))
            }
            _ => (Ending::Paused, self.why_stopped()),
        }
    }

    /// Returns the base with the draft's files and all that QA has found. `conclusion` gets the same verdict.
    async fn found_by(
        &self,
        run: &Run<'_>,
        ending: Ending,
        conclusion: &mut Conclusion,
    ) -> Answer<StoredVersion> {
        let Run { brief, base, host, draft, narrator, report } = run;
        let mut found = base.clone();
        found.files = self.builder.blobs(&self.project.id).save(draft.tree.capture(".").await?).await?;
        found.shown.problems.clear();
        let mut verdict = match ending {
            Ending::Done if report.status == Status::Succeeded && !narrator.has_untried_features() => {
                Verdict::Passed
            }
            Ending::Done => Verdict::Unverified,
            Ending::Rejected => Verdict::Failed,
            _ => Verdict::Unfinished,
        };
        if verdict != Verdict::Unfinished {
            let tried = narrator.tried_features();
            let is_open = |feature: &&String| !brief.features.contains(feature) && !tried.contains(feature);
            let earlier: Vec<_> = base.shown.failing_features.iter().filter(is_open).cloned().collect();
            let unproven = narrator.unproven_features();
            if let Some(failed) = report.checks.iter().find(|check| check.outcome == CheckOutcome::Failed) {
                found.shown.problems.clone_from(&failed.detail);
            } else if !earlier.is_empty() {
                // What failed before, and was not tried again, still counts against the version.
                verdict = if base.shown.verdict == Some(Verdict::Failed) {
                    Verdict::Failed
                } else {
                    Verdict::Unverified
                };
                found.shown.problems.clone_from(&base.shown.problems);
            }

            // Steps that were not reached or did not hold prove nothing.
            let summary = narrator.summary();
            let title =
                (brief.kind == TaskType::Create && verdict == Verdict::Passed).then_some(summary.as_str());
            let were_run =
                evidence::titles_in(&report.acceptance).all(|title| tried.iter().any(|name| name == title));
            let acceptance = if were_run { &report.acceptance[..] } else { &[] };
            found.evidence.steps =
                evidence::lasting_steps(&base.evidence.steps, acceptance, title, &unproven);
            found.evidence.lockfile = self.keep_lockfile(draft).await?;
            found.evidence.pictures = self.keep_pictures(host, report).await?;
            found.thumbnail =
                found.evidence.pictures.first().map(|picture| picture.hash.clone()).unwrap_or_default();
            found.shown.failing_features = [earlier.clone(), unproven].concat();
            conclusion.still_failing = earlier;
        }
        found.shown.verdict = Some(verdict);
        conclusion.verdict = Some(verdict);
        Ok(found)
    }

    async fn options_for(
        &self,
        offered: &Offered,
        brief: &Brief,
        base: &StoredVersion,
    ) -> Answer<RunOptions> {
        let mut options = self.options_with(offered).await?;
        options.task.clone_from(&brief.task);
        if brief.kind == TaskType::Create {
            options.task += concat!("\n\n", include_str!("new-app.md"));
        }
        if brief.kind != TaskType::Query {
            options.background += &evidence::for_model(base);
            options.earlier_steps = evidence::earlier_steps(&base.evidence)?;
        }
        for hash in &brief.pictures {
            options.images.push(self.builder.blobs(&self.project.id).path_of(hash)?);
        }
        options.task_type = (!brief.may_be_question).then_some(brief.kind);
        options.is_task_quoted = true;
        options.files = brief.files.clone();
        options.features = brief.features.clone();
        options.max_recovery_attempts = MAX_FIXES;
        let alex = include_str!("solo.yaml");
        let roles = match brief.crew {
            Crew::Planner(_) => return Ok(options),
            Crew::Solo => alex.to_owned(),
            Crew::Relay => {
                include_str!("relay.yaml").to_owned() + alex.split_once("roles:\n").unwrap_or_default().1
            }
        };
        let mut team = team::from_yaml(Some(&roles))?;
        team.rounds = 1 + MAX_FIXES;
        team.may_answer = brief.may_be_question;
        options.team = Some(team);
        options.max_rounds = Some(AGENT_ROUNDS);
        Ok(options)
    }

    pub(super) async fn options_with(&self, offered: &Offered) -> Answer<RunOptions> {
        let mut options = RunOptions::default();
        options.background = format!("{}{}", include_str!("background.md"), self.history().await?);
        options.model = Some(offered.settings.clone());
        if offered.settings.provider == frontagent_llm::Provider::Ollama {
            options.jobs = 1;
        }
        Ok(options)
    }
}

impl Run<'_> {
    /// Whether the checks that failed were about the version in use, and ran on its own files.
    fn was_base_examined(&self) -> bool {
        self.brief.examines_base() && !self.narrator.has_seen_writes()
    }
}

async fn run_or_resume(host: Host, options: RunOptions) -> Result<RunReport, frontagent_core::Error> {
    let Some(run_id) = frontagent_core::runs(&host)?.into_iter().next() else {
        return frontagent_core::run(host, options).await;
    };
    let mut resumed = ResumeOptions::default();
    resumed.run_id = Some(run_id);
    resumed.model = options.model;
    resumed.jobs = Some(options.jobs);
    resumed.background = options.background;
    resumed.features = options.features;
    resumed.earlier_steps = options.earlier_steps;
    frontagent_core::resume(host, resumed).await
}

/// Whether the draft now holds something that was paid for.
fn is_progress(event: &Event) -> bool {
    matches!(
        event,
        Event::PlanReady { .. }
            | Event::FileWritten { .. }
            | Event::StepFinished { .. }
            | Event::RoleFinished { .. }
            | Event::HealFinished { .. }
    )
}

pub(super) fn news_of(verdict: Verdict, version: Option<i64>, error: Option<&str>) -> String {
    let what = version.map_or("the app".to_owned(), |version| format!("version {version}"));
    let error = error.and_then(|error| error.lines().next());
    match verdict {
        Verdict::Passed => format!("{what} passed QA."),
        Verdict::Unverified => format!("{what} is built, but QA could not try all of it."),
        Verdict::Failed => format!("{what} fails QA: {}.", error.unwrap_or("an earlier feature still fails")),
        Verdict::Unfinished => format!("the build ended early: {}.", error.unwrap_or("it was stopped")),
    }
}
