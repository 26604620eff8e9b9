//! The game pipeline's news, as the card of one piece of work.

use frontagent_core::Event;
use frontagent_game::{Checker, Fault, News};
use frontagent_text::shorten;

use super::meter::Meter;
use crate::limits::{MAX_GAME_FAULTS, MAX_PROBLEM_BYTES};
use crate::types::{GameFault, GameStage, GameToolState, GameWork, Progress, twin};

pub(super) fn hear(work: &mut GameWork, event: &Event, news: Option<News>, meter: &Meter) {
    match event {
        Event::ModelRequested { purpose, .. } if purpose == "draw" => work.stage = GameStage::Assets,
        Event::RunStarted { .. } => work.stage = GameStage::Mechanics,
        _ => {}
    }
    let Some(news) = news else { return };
    match news {
        News::RoundStarted { round, faults, .. } => {
            work.revisions += usize::from(round > 0 || matches!(work.stage, GameStage::Playtest));
            work.stage = GameStage::Design;
            add_faults(work, &faults);
        }
        News::ToolAsked { tool, repair, .. } => {
            let state = state_of(work, &tool.to_string());
            state.progress = Progress::Running;
            state.error = None;
            state.repairs += usize::from(repair > 0);
        }
        News::EdgesChecked { tool, by, faults } => {
            // Whatever the tool was sent back for has had its answer, and only the model's word is still to come.
            for fault in &mut work.faults {
                fault.is_mended |=
                    fault.to == tool.to_string() && (by == Checker::Model || fault.by != "model");
            }
            add_faults(work, &faults);
        }
        News::ToolFinished { tool, error } => {
            let state = state_of(work, &tool.to_string());
            match error {
                None => state.progress = Progress::Passed,
                // The model gave it no reply, so it is still to be written.
                Some(error) if meter.is_quoted_in(&error) => state.progress = Progress::Pending,
                Some(error) => {
                    state.progress = Progress::Failed;
                    state.error = Some(error);
                }
            }
        }
        News::PhaseEnded { phase, holds } => {
            work.phases.retain(|held| *held != phase.to_string());
            if holds {
                work.phases.push(phase.to_string());
            }
        }
        News::Evaluated(evaluation) => work.evaluation = twin(&evaluation).ok(),
        News::ImageMade(made) => {
            work.stage = GameStage::Assets;
            if !work.images.contains(&made.id) {
                work.images.push(made.id);
            }
        }
        News::Omitted { what } => {
            if let Ok(what) = twin(&what)
                && !work.omissions.contains(&what)
            {
                work.omissions.push(what);
            }
        }
        News::PlaytestStarted {} => work.stage = GameStage::Playtest,
        News::Playtested(playtest) => work.playtest = twin(&playtest).ok(),
        _ => {}
    }
}

fn state_of<'a>(work: &'a mut GameWork, id: &str) -> &'a mut GameToolState {
    let place = work.tools.iter().position(|tool| tool.id == id).unwrap_or(work.tools.len());
    if place == work.tools.len() {
        work.tools.push(GameToolState {
            id: id.to_owned(),
            progress: Progress::Pending,
            repairs: 0,
            error: None,
        });
    }
    &mut work.tools[place]
}

/// A fault that comes again is listed once, as open.
fn add_faults(work: &mut GameWork, faults: &[Fault]) {
    for mut fault in faults.iter().filter_map(|fault| twin::<GameFault>(fault).ok()) {
        fault.problem = shorten(&fault.problem, MAX_PROBLEM_BYTES);
        fault.suggestion = shorten(&fault.suggestion, MAX_PROBLEM_BYTES);
        work.faults.retain(|old| old.to != fault.to || old.problem != fault.problem);
        work.faults.push(fault);
    }
    work.faults.drain(..work.faults.len().saturating_sub(MAX_GAME_FAULTS));
}
