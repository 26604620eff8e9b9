//! A game's part of core's event stream.

use std::path::PathBuf;

use frontagent_core::{Event, Usage};
use serde::{Deserialize, Serialize};

use crate::{Checker, Evaluation, Fault, Made, Omission, Phase, Playtest, Report, Tool};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum News {
    /// The first round is 0. `faults` are what sends its tools back to work.
    RoundStarted {
        round: usize,
        limit: usize,
        faults: Vec<Fault>,
    },
    /// Its output is asked for. `repair` counts from 1, and is 0 for its first request in a round.
    ToolAsked {
        tool: Tool,
        repair: usize,
        limit: usize,
    },
    /// The edges that lead to this tool.
    EdgesChecked {
        tool: Tool,
        by: Checker,
        faults: Vec<Fault>,
    },
    ToolFinished {
        tool: Tool,
        error: Option<String>,
    },
    PhaseEnded {
        phase: Phase,
        holds: bool,
    },
    Evaluated(Evaluation),
    ImageMade(Made),
    Packed {
        sprites: usize,
        backgrounds: usize,
        sounds: usize,
    },
    MechanicWritten {
        id: String,
        error: Option<String>,
    },
    PlaytestStarted {},
    /// What the bot saw: `title`, `scene_ID` or `end`.
    Seen {
        name: String,
        path: PathBuf,
    },
    Playtested(Playtest),
    /// The report says it in words.
    Omitted {
        what: Omission,
    },
    /// The file holds the request and its reply, as JSON.
    Exchanged {
        purpose: String,
        step_id: Option<String>,
        path: PathBuf,
        milliseconds: u64,
        usage: Usage,
    },
    /// Always the last.
    Finished(Box<Report>),
}

impl News {
    pub fn of(event: &Event) -> Option<Self> {
        let Event::Game { news, .. } = event else { return None };
        serde_json::from_value(news.clone().into()).ok()
    }
}
