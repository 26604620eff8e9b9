//! One piece of work on a game, and the version that comes of it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use frontagent_core::{Event, Status};
use frontagent_game::{News, PACK_FOLDER, Place, Report, Work as Task};
use frontagent_mcp_kit::locked;
use serde_json::Value;

use super::build::news_of;
use super::checkpoint::Checkpoint;
use super::draft::{Draft, apart};
use super::meter::Meter;
use super::timeline::Timeline;
use super::{Job, game_card, numbered, store_made};
use crate::blobs::{Blobs, Files};
use crate::builder::games::{file_url, pack_of};
use crate::builder::tree::Tree;
use crate::config::Offered;
use crate::db::StoredVersion;
use crate::error::{Answer, Reason, Refusal};
use crate::limits::MAX_NAME_CHARS;
use crate::project_state::{Ending, Transition, Work};
use crate::text::one_line;
use crate::types::{Card, CardBody, CardStatus, GameRequest, Origin, Speaker, Verdict, Version};

/// Keeps the card and the checkpoint up with the pipeline.
struct Listener {
    timeline: Arc<Timeline>,
    card: i64,
    project: String,
    blobs: Blobs,
    checkpoint: Checkpoint,
    tree: Arc<Tree>,
    meter: Arc<Meter>,
    first_scene: Mutex<Option<PathBuf>>,
    /// They may quote a provider, and so are for the admin.
    notices: Mutex<Vec<String>>,
}

impl Job {
    pub(super) async fn make_game(
        &self,
        offered: &Offered,
        work: &Work,
        task: &Task,
    ) -> Answer<Option<String>> {
        let id = &self.project.id;
        let blobs = self.builder.blobs(id);
        let body = CardBody::Game(Box::default());
        let card = self.timeline.add(Card { body, ..Card::begun(Speaker::Bob, &offered.name) });
        let base = self.db().version(id, Some(work.base)).await?;
        let checkpoint = Checkpoint::of(&self.builder, id, work, None);
        let Some((mut host, draft, _turn)) = Draft::in_turn(self, &base.files, Some(&checkpoint)).await?
        else {
            return Ok(None);
        };
        if let Some(problem) = &draft.install_problem {
            return Err(problem.clone());
        }
        let listener = Arc::new(Listener {
            timeline: self.timeline.clone(),
            card,
            project: id.clone(),
            blobs: blobs.clone(),
            checkpoint,
            tree: draft.tree.clone(),
            meter: draft.meter.clone(),
            first_scene: Mutex::default(),
            notices: Mutex::default(),
        });
        let own_listener = listener.clone();
        host.on_event = Arc::new(move |event| own_listener.hear(event));
        let base_version = pack_of(&self.builder, id, &base.files).await?.version();
        let mut options = self.options_with(offered).await?;
        options.background.clear();
        let settings = self.builder.game_settings.clone();
        let asked = task.clone();
        let run = move || async move {
            // A change that the checkpoint has taken in is finished, and not made twice.
            let is_begun = Place::find(&host.project)?.load()?.version() > base_version;
            frontagent_game::work(host, options, settings, if is_begun { Task::Resume } else { asked }).await
        };
        let started = Instant::now();
        let report = apart(run).await?;
        draft.stop_serving().await;

        let (mut ending, verdict, problem) = self.judge_game(&report, &draft, &listener, started.elapsed());
        if let Some(problem) = &problem {
            self.record(problem).await;
        }
        let error =
            report.as_ref().map_or_else(|error| Some(error.to_string()), |report| report.error.clone());
        let mut found = base.clone();
        found.files = blobs.save(draft.tree.capture(".").await?).await?;
        found.shown.verdict = Some(verdict);
        found.shown.problems = match &problem {
            Some(problem) if verdict == Verdict::Failed => problem.error.clone(),
            _ => String::new(),
        };
        found.evidence.lockfile = self.keep_lockfile(&draft).await?;
        let first_scene = locked(&listener.first_scene).take();
        if let Some(png) = first_scene.and_then(|path| std::fs::read(path).ok()) {
            found.thumbnail = blobs.save_one(png).await?;
        }
        let is_change = matches!(task, Task::Change(_));
        let is_unchanged =
            is_change && verdict != Verdict::Unfinished && is_same_game(&found.files, &base.files);
        let mut made = None;
        let mut replayed = None;
        if is_unchanged {
            ending = Ending::Done;
        } else if found.files != base.files {
            let shown = Version {
                parent: work.base,
                origin: Origin::Build,
                summary: one_line(pack_of(&self.builder, id, &found.files).await?.summary(), MAX_NAME_CHARS),
                model: Some(offered.name.clone()),
                tokens: draft.meter.spent(),
                ..found.shown
            };
            made = Some(numbered(self.db(), id, work, StoredVersion { shown, ..found }).await?);
        } else if verdict != Verdict::Unfinished {
            replayed = Some(found);
        }
        if let Ok(Report { name: Some(name), .. }) = &report
            && (ending == Ending::Done || work.is_base_placeholder)
        {
            self.db().name_project(id, &one_line(name, MAX_NAME_CHARS), false).await?;
        }

        let mut change = self.timeline.change().await?;
        let mut version = None;
        if let Some(made) = made {
            version = Some(store_made(&mut change.project, made).await?);
        }
        if let Some(replayed) = replayed {
            change.project.store_version(&replayed).await?;
        }
        change.project.apply(Transition::End(ending, version))?;
        self.timeline.edit(card, |card| {
            card.close(problem);
            if ending == Ending::Done {
                card.status = CardStatus::Done;
            }
            if let CardBody::Game(work) = &mut card.body {
                work.verdict = Some(verdict);
                work.version = version;
                work.is_unchanged = is_unchanged;
            }
        });
        change.commit().await?;
        Ok(Some(if is_unchanged {
            "the change left the game as it was.".to_owned()
        } else {
            news_of(verdict, version, error.as_deref())
        }))
    }

    fn judge_game(
        &self,
        report: &Result<Report, frontagent_core::Error>,
        draft: &Draft,
        listener: &Listener,
        time: Duration,
    ) -> (Ending, Verdict, Option<Refusal>) {
        let outage = draft.meter.outage();
        let report = match report {
            Ok(report) => report,
            Err(error) => {
                return (
                    Ending::Paused,
                    Verdict::Unfinished,
                    outage.or(Some(draft.explain(&error.to_string()))),
                );
            }
        };
        let error = report.error.as_deref().unwrap_or_default();
        let missing = report.missing_images().len();
        let has_findings = report.playtest.as_ref().is_some_and(|playtest| !playtest.findings.is_empty());
        let deadline = self.builder.game_settings.deadline;
        let paused = |problem| (Ending::Paused, Verdict::Unfinished, Some(problem));
        match report.status {
            Status::Succeeded => (Ending::Done, Verdict::Passed, None),
            Status::Unverified => (Ending::Done, Verdict::Unverified, outage),
            Status::Failed if time >= deadline => {
                paused(Reason::TookTooLong { minutes: deadline.as_secs().div_ceil(60) }.into())
            }
            Status::Failed if report.is_cut_short || draft.meter.is_quoted_in(error) => {
                paused(outage.unwrap_or(draft.explain(error)))
            }
            Status::Failed if missing > 0 => {
                let notices = locked(&listener.notices).join("\n");
                (
                    Ending::Rejected,
                    Verdict::Failed,
                    Some(Reason::ImagesMissing { count: missing }.with_detail(notices)),
                )
            }
            Status::Failed if has_findings => (Ending::Rejected, Verdict::Failed, Some(draft.explain(error))),
            Status::Failed => match outage {
                Some(outage) => paused(outage),
                None => (Ending::Rejected, Verdict::Unfinished, Some(draft.explain(error))),
            },
            _ => (Ending::Paused, Verdict::Unfinished, self.why_stopped()),
        }
    }
}

impl Listener {
    fn hear(&self, event: &Event) {
        if let Event::Notice { message, .. } = event {
            tracing::warn!("in the game {}: {message}", self.project);
            locked(&self.notices).push(message.clone());
        }
        let news = News::of(event);
        let mut request = None;
        match &news {
            Some(News::Seen { name, path }) if name.starts_with("scene_") => {
                locked(&self.first_scene).get_or_insert(path.clone());
            }
            Some(exchange @ News::Exchanged { .. }) => request = self.keep_request(exchange),
            // The failure is in the log, and the work is still worth finishing.
            Some(_) => drop(self.checkpoint.save(&self.tree, false)),
            None => {}
        }
        self.timeline.edit(self.card, |card| {
            if let CardBody::Game(work) = &mut card.body {
                work.requests.extend(request);
                game_card::hear(work, event, news, &self.meter);
            }
        });
    }

    fn keep_request(&self, news: &News) -> Option<GameRequest> {
        let News::Exchanged { purpose, step_id, path, milliseconds, usage } = news else { return None };
        let mut record: Value = serde_json::from_slice(&std::fs::read(path).ok()?).ok()?;
        if record["error"].is_string() {
            record["error"] = "the model gave no reply".into();
        }
        let blob = self.blobs.save_now(record.to_string().as_bytes()).ok()?;
        Some(GameRequest {
            purpose: purpose.clone(),
            step: step_id.clone(),
            milliseconds: *milliseconds,
            tokens: usage.input_tokens + usage.output_tokens,
            url: file_url(&self.project, &blob),
        })
    }
}

/// The record of what was asked and the document that quotes it are no part of the game.
fn is_same_game(one: &Files, other: &Files) -> bool {
    let papers = ["pack.json", "DESIGN.md"].map(|name| format!("{PACK_FOLDER}/{name}"));
    let counts = |(path, _): &(&String, &_)| !papers.contains(path);
    one.iter().filter(counts).eq(other.iter().filter(counts))
}
