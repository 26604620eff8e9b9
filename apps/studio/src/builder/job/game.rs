//! One piece of work on a game, as a card that follows its news, and the version that comes of it.

use std::sync::{Arc, Mutex};

use frontagent_core::{Event, Status};
use frontagent_game::{Checker, Fault, News, Work};
use frontagent_mcp_kit::locked;
use frontagent_text::shorten;

use super::Job;
use super::draft::{Draft, apart};
use super::timeline::close;
use crate::builder::games::{file_url, pack_of};
use crate::builder::{Blobs, Contents};
use crate::config::Offered;
use crate::db::StoredVersion;
use crate::error::{Answer, Code};
use crate::limits::{MAX_GAME_FAULTS, MAX_NAME_CHARS, MAX_PROBLEM_BYTES};
use crate::text::one_line;
use crate::types::{
    Card, CardBody, CardStatus, GameFault, GameRequest, GameStage, GameToolState, GameWork, Origin, Progress,
    Speaker, Verdict, Version, twin,
};

impl Job {
    /// Unlike an app's, an unfinished version is put to use, since it can be resumed.
    pub(super) async fn make_game(&self, offered: &Offered, work: &Work) -> Answer<Option<String>> {
        let (studio, id) = (&self.studio, &self.project.id);
        let card = self
            .timeline
            .add(Card { body: CardBody::Game(Box::default()), ..Card::begun(Speaker::Bob, &offered.name) });
        let base = studio.db.version(id, None).await?;
        let Some((mut host, draft, _turn)) = Draft::in_turn(self, &base.files).await? else {
            return Ok(None);
        };
        let (timeline, blobs, project, scene) =
            (self.timeline.clone(), studio.blobs(id), id.clone(), Arc::new(Mutex::new(None)));
        let first_scene = scene.clone();
        host.on_event = Arc::new(move |event| {
            let news = News::of(event);
            if let Some(News::Seen { name, path }) = &news
                && name.starts_with("scene_")
            {
                locked(&first_scene).get_or_insert(path.clone());
            }
            let request = news.as_ref().and_then(|news| stored_request(news, &blobs, &project));
            timeline.edit(card, |card| {
                if let CardBody::Game(work) = &mut card.body {
                    work.requests.extend(request);
                    work.hear(event, news);
                }
            });
        });
        let (mut options, settings, asked) =
            (self.options_with(offered).await?, studio.game_settings.clone(), work.clone());
        options.background.clear();
        let report = apart(move || frontagent_game::work(host, options, settings, asked)).await?;
        draft.stop_serving().await;

        let verdict = match report.as_ref().map(|report| (report.status, &report.playtest)) {
            Ok((Status::Succeeded, _)) => Verdict::Passed,
            Ok((Status::Unverified, _)) => Verdict::Unverified,
            Ok((Status::Failed, Some(playtest))) if !playtest.findings.is_empty() => Verdict::Failed,
            _ => Verdict::Unfinished,
        };
        let (name, error) =
            report.map_or_else(|error| (None, Some(error.to_string())), |report| (report.name, report.error));
        let files = studio.blobs(id).save(draft.tree.capture(".").await?).await?;
        let png = locked(&scene).take().and_then(|path| std::fs::read(path).ok());
        let thumbnail =
            studio.blobs(id).save(Contents::from_iter(png.map(|png| (String::new(), png)))).await?;
        let thumbnail = thumbnail.into_values().next().map_or(base.thumbnail, |blob| blob.hash);
        let shown =
            Version { verdict: Some(verdict), problems: error.clone().unwrap_or_default(), ..base.shown };
        let mut version = None;
        if files != base.files {
            let summary = one_line(pack_of(studio, id, &files).await?.summary(), MAX_NAME_CHARS);
            let (parent, model, tokens) = (shown.number, Some(offered.name.clone()), draft.meter.spent());
            let shown = Version { parent, origin: Origin::Build, summary, model, tokens, ..shown };
            version = Some(
                studio
                    .db
                    .add_version(id, StoredVersion { shown, files, thumbnail }, studio.cluster.id, true)
                    .await?
                    .number,
            );
        } else if verdict != Verdict::Unfinished {
            studio.db.amend_version(id, &StoredVersion { shown, files, thumbnail }).await?;
        }
        if let Some(name) = name {
            studio.db.name_project(id, &one_line(&name, MAX_NAME_CHARS), false).await?;
        }
        let news = super::build::news_of(verdict, version, error.as_deref());
        let problem = draft.meter.refusal().or(error.map(|error| Code::BuildFailed.because(error)));
        self.timeline.edit(card, |card| {
            if let CardBody::Game(work) = &mut card.body {
                (work.verdict, work.version) = (Some(verdict), version);
                work.tools
                    .iter_mut()
                    .filter(|tool| tool.progress == Progress::Running)
                    .for_each(|tool| tool.progress = Progress::Pending);
            }
            match verdict {
                Verdict::Passed | Verdict::Unverified => card.status = CardStatus::Done,
                _ => close(card, problem),
            }
        });
        Ok(Some(news))
    }
}

fn stored_request(news: &News, blobs: &Blobs, project: &str) -> Option<GameRequest> {
    let News::Exchanged { purpose, step_id, path, milliseconds, usage } = news else { return None };
    let saved = blobs.save_now(Contents::from([(String::new(), std::fs::read(path).ok()?)])).ok()?;
    Some(GameRequest {
        purpose: purpose.clone(),
        step: step_id.clone(),
        milliseconds: *milliseconds,
        tokens: usage.input_tokens + usage.output_tokens,
        url: file_url(project, saved.values().next()?),
    })
}

impl GameWork {
    fn hear(&mut self, event: &Event, news: Option<News>) {
        match event {
            Event::Notice { message, .. } if self.notes.len() < MAX_GAME_FAULTS => {
                self.notes.push(shorten(message, MAX_PROBLEM_BYTES))
            }
            Event::ModelRequested { purpose, .. } if purpose == "draw" => self.stage = GameStage::Assets,
            Event::RunStarted { .. } => self.stage = GameStage::Mechanics,
            _ => {}
        }
        match news {
            Some(News::RoundStarted { round, faults, .. }) => {
                self.revisions += usize::from(round > 0 || matches!(self.stage, GameStage::Playtest));
                self.stage = GameStage::Design;
                self.note(&faults);
            }
            Some(News::ToolAsked { tool, repair, .. }) => {
                let state = self.tool(&tool.to_string());
                (state.progress, state.error, state.repairs) =
                    (Progress::Running, None, state.repairs + usize::from(repair > 0));
            }
            Some(News::EdgesChecked { tool, by, faults }) => {
                // Whatever the tool was sent back for has had its answer, and only the model's word is still to come.
                let is_answered = |fault: &&mut GameFault| {
                    fault.to == tool.to_string() && (by == Checker::Model || fault.by != "model")
                };
                self.faults.iter_mut().filter(is_answered).for_each(|fault| fault.is_mended = true);
                self.note(&faults);
            }
            Some(News::ToolFinished { tool, error }) => {
                let state = self.tool(&tool.to_string());
                (state.progress, state.error) =
                    (if error.is_some() { Progress::Failed } else { Progress::Passed }, error);
            }
            Some(News::PhaseEnded { phase, holds }) => {
                self.phases.retain(|held| *held != phase.to_string());
                self.phases.extend(holds.then(|| phase.to_string()));
            }
            Some(News::Evaluated(evaluation)) => self.evaluation = twin(&evaluation).ok(),
            Some(News::ImageMade(made)) => {
                self.stage = GameStage::Assets;
                self.images.extend((!self.images.contains(&made.id)).then_some(made.id));
            }
            Some(News::MechanicWritten { id, error: Some(error) }) => self
                .notes
                .push(shorten(&format!("the mechanic `{id}` is left out: {error}"), MAX_PROBLEM_BYTES)),
            Some(News::PlaytestStarted {}) => self.stage = GameStage::Playtest,
            Some(News::Playtested(playtest)) => self.playtest = twin(&playtest).ok(),
            _ => {}
        }
    }

    fn tool(&mut self, id: &str) -> &mut GameToolState {
        let at = self.tools.iter().position(|tool| tool.id == id).unwrap_or_else(|| {
            self.tools.push(GameToolState {
                id: id.to_owned(),
                progress: Progress::Pending,
                repairs: 0,
                error: None,
            });
            self.tools.len() - 1
        });
        &mut self.tools[at]
    }

    /// A fault that comes again is listed once, as open.
    fn note(&mut self, faults: &[Fault]) {
        for mut fault in faults.iter().filter_map(|fault| twin::<GameFault>(fault).ok()) {
            (fault.problem, fault.suggestion) =
                (shorten(&fault.problem, MAX_PROBLEM_BYTES), shorten(&fault.suggestion, MAX_PROBLEM_BYTES));
            self.faults.retain(|old| (&old.to, &old.problem) != (&fault.to, &fault.problem));
            self.faults.push(fault);
        }
        self.faults.drain(..self.faults.len().saturating_sub(MAX_GAME_FAULTS));
    }
}
