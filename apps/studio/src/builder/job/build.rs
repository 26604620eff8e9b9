//! One run of core on a draft, and the version that comes of it.

use std::sync::Arc;

use frontagent_core::{CheckOutcome, Host, RunOptions, RunReport, Status, TaskType, team};

use super::Job;
use super::draft::{Draft, apart};
use super::narrator::Narrator;
use super::order::{Brief, Crew};
use crate::builder::Contents;
use crate::config::Offered;
use crate::db::StoredVersion;
use crate::error::{Answer, Code};
use crate::limits::{AGENT_ROUNDS, MAX_FIXES};
use crate::types::{CardStatus, Origin, Verdict, Version};

#[derive(Default)]
pub(super) struct Built {
    /// Absent if no file changed.
    pub(super) version: Option<Version>,
    /// How it ended, in a line. Absent for a question.
    pub(super) news: Option<String>,
}

impl Job {
    /// In a race it has a `lane`, and its version is not put to use.
    pub(super) async fn build(&self, offered: &Offered, brief: &Brief, lane: Option<u8>) -> Answer<Built> {
        let (studio, id) = (&self.studio, &self.project.id);
        let narrator = Arc::new(Narrator::new(self.timeline.clone(), brief, &offered.name, lane));
        let base = studio.db.version(id, None).await?;
        let Some((mut host, draft, _turn)) = Draft::in_turn(self, &base.files).await? else {
            return Ok(Built::default());
        };
        let listener = narrator.clone();
        host.on_event = Arc::new(move |event| listener.hear(event));
        let (options, own_host) = (self.options_for(offered, brief).await?, host.clone());
        let report = apart(move || frontagent_core::run(own_host, options)).await?;
        draft.stop_serving().await;
        let report =
            report.or_else(|error| narrator.report().ok_or_else(|| Code::BuildFailed.because(error)))?;

        let failure = report.error.as_ref().filter(|_| report.status == Status::Failed);
        let problem = draft.meter.refusal().or(failure.map(|error| Code::BuildFailed.because(error)));
        if brief.kind == TaskType::Query || report.answer.is_some() {
            narrator.answer(report.answer.map(|answer| answer.text), problem);
            return Ok(Built::default());
        }
        if brief.may_be_question && lane.is_none() {
            let mut waiting = studio.db.open_cards(id).await?;
            waiting.retain(|card| card.status == CardStatus::Waiting);
            self.pass_over(waiting).await?;
        }
        let verdict = verdict_of(&report, narrator.has_untried_features());
        let failed = report.checks.iter().find(|check| check.outcome == CheckOutcome::Failed);
        // What failed before, and was not tried again, still counts against the version.
        let mut failing_features = base.shown.failing_features.clone();
        failing_features.retain(|feature| !brief.features.contains(feature));
        let earlier = (!failing_features.is_empty() && verdict == Verdict::Passed).then_some(&base.shown);
        failing_features.extend(narrator.unproven_features());
        let found = StoredVersion {
            shown: Version {
                verdict: Some(
                    earlier.map_or(verdict, |earlier| earlier.verdict.unwrap_or(Verdict::Unverified)),
                ),
                problems: failed
                    .map(|check| &check.detail)
                    .or(earlier.map(|earlier| &earlier.problems))
                    .cloned()
                    .unwrap_or_default(),
                failing_features,
                ..base.shown.clone()
            },
            files: studio.blobs(id).save(draft.tree.capture(".").await?).await?,
            thumbnail: self.thumbnail(&host, &report).await?,
        };
        let mut version = None;
        if found.files != base.files {
            let (parent, summary, model, tokens) =
                (base.shown.number, narrator.summary(), Some(offered.name.clone()), draft.meter.spent());
            let shown = Version { parent, origin: Origin::Build, summary, model, tokens, ..found.shown };
            let becomes_head = lane.is_none() && verdict != Verdict::Unfinished;
            version = Some(
                studio
                    .db
                    .add_version(id, StoredVersion { shown, ..found }, studio.cluster.id, becomes_head)
                    .await?,
            );
        } else if verdict != Verdict::Unfinished {
            studio.db.amend_version(id, &found).await?;
        }
        let number = version.as_ref().map(|version| version.number);
        let news = news_of(verdict, number, report.error.as_deref());
        narrator.conclude(verdict, number, problem);
        Ok(Built { version, news: Some(news) })
    }

    async fn options_for(&self, offered: &Offered, brief: &Brief) -> Answer<RunOptions> {
        let new_app =
            if brief.kind == TaskType::Create { concat!("\n\n", include_str!("new-app.md")) } else { "" };
        let mut options = self.options_with(offered).await?;
        options.task = format!("{}{new_app}", brief.task);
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

    /// The hash of the first page at desktop width, or empty.
    async fn thumbnail(&self, host: &Host, report: &RunReport) -> Answer<String> {
        let png = report.screenshots.first().and_then(|shot| shot.png(&*host.journal, &report.run_id));
        let saved = self
            .studio
            .blobs(&self.project.id)
            .save(Contents::from_iter(png.map(|png| (String::new(), png))))
            .await?;
        Ok(saved.into_values().next().map(|blob| blob.hash).unwrap_or_default())
    }
}

fn verdict_of(report: &RunReport, has_untried_features: bool) -> Verdict {
    match report.status {
        Status::Succeeded if !has_untried_features => Verdict::Passed,
        Status::Succeeded | Status::Unverified => Verdict::Unverified,
        Status::Failed if report.checks.iter().any(|check| check.outcome == CheckOutcome::Failed) => {
            Verdict::Failed
        }
        _ => Verdict::Unfinished,
    }
}

pub(super) fn news_of(verdict: Verdict, version: Option<i64>, error: Option<&str>) -> String {
    let what = version.map_or("the app".to_owned(), |version| format!("version {version}"));
    let error = error.and_then(|error| error.lines().next()).unwrap_or_default();
    match verdict {
        Verdict::Passed => format!("{what} passed QA."),
        Verdict::Unverified => format!("{what} is built, but QA could not try all of it."),
        Verdict::Failed => format!("{what} fails QA: {error}."),
        Verdict::Unfinished => format!("the build ended early: {error}."),
    }
}
