//! A game is a project whose template is `game`. Its card holds the work of one brief or one change.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use super::{Progress, Verdict};

pub(crate) const GAME_TEMPLATE: &str = "game";

macro_rules! shapes {
    ($($item:item)*) => {$(
        #[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

shapes! {
    /// What is the same for every game.
    pub(crate) struct GameOutline {
        /// In an order in which they can run.
        pub(crate) tools: Vec<GameTool>,
        pub(crate) edges: Vec<GameEdge>,
        /// The presets' names.
        pub(crate) personas: Vec<String>,
    }

    pub(crate) struct GameTool {
        pub(crate) id: String,
        pub(crate) phase: String,
    }

    pub(crate) struct GameEdge {
        pub(crate) from: String,
        pub(crate) to: String,
        /// When it holds.
        pub(crate) condition: String,
    }

    pub(crate) struct NewGame {
        pub(crate) brief: String,
        /// A preset's name, or any words.
        #[ts(optional)]
        pub(crate) persona: Option<String>,
        #[ts(optional)]
        pub(crate) model: Option<String>,
    }

    pub(crate) struct GameChange {
        pub(crate) content: String,
        #[ts(optional)]
        pub(crate) model: Option<String>,
    }

    #[derive(Default)]
    pub(crate) struct GameWork {
        pub(crate) stage: GameStage,
        /// Times that the whole design has gone back to its tools.
        pub(crate) revisions: usize,
        /// Only those that have run.
        pub(crate) tools: Vec<GameToolState>,
        /// Those whose contract has held.
        pub(crate) phases: Vec<String>,
        pub(crate) faults: Vec<GameFault>,
        pub(crate) evaluation: Option<GameEvaluation>,
        /// The ids of the images that have been made.
        pub(crate) images: Vec<String>,
        pub(crate) playtest: Option<GamePlaytest>,
        pub(crate) notes: Vec<String>,
        /// What could not be done: `consistency`, `evaluation`, `style`, `mechanic`, `playtest` or `playtest_timed_out`.
        #[serde(default)]
        pub(crate) omissions: Vec<String>,
        /// The change came back with the game as it was.
        #[serde(default)]
        pub(crate) is_unchanged: bool,
        pub(crate) requests: Vec<GameRequest>,
        pub(crate) verdict: Option<Verdict>,
        /// The one that it made.
        pub(crate) version: Option<i64>,
    }

    #[derive(Copy, Default)]
    pub(crate) enum GameStage {
        #[default]
        Design,
        Assets,
        Mechanics,
        Playtest,
    }

    pub(crate) struct GameToolState {
        pub(crate) id: String,
        pub(crate) progress: Progress,
        pub(crate) repairs: usize,
        pub(crate) error: Option<String>,
    }

    /// `from` is `to` where it is about one tool alone.
    pub(crate) struct GameFault {
        pub(crate) from: String,
        pub(crate) to: String,
        /// `rules`, `model`, `evaluator`, `playtest` or `change`.
        pub(crate) by: String,
        pub(crate) problem: String,
        pub(crate) suggestion: String,
        #[serde(default)]
        pub(crate) is_mended: bool,
    }

    pub(crate) struct GameEvaluation {
        /// `reject`, `revise`, `test` or `prioritize`.
        pub(crate) decision: String,
        pub(crate) reason: String,
        pub(crate) scores: GameScores,
    }

    /// From 1 to 10.
    pub(crate) struct GameScores {
        pub(crate) fun: u8,
        pub(crate) clarity: u8,
        pub(crate) balance: u8,
        pub(crate) coherence: u8,
        pub(crate) fit: u8,
    }

    pub(crate) struct GamePlaytest {
        pub(crate) is_won: bool,
        pub(crate) seconds: f64,
        pub(crate) inputs: u32,
        pub(crate) first_reward_seconds: Option<f64>,
        pub(crate) scenes: Vec<String>,
        pub(crate) findings: Vec<GameFinding>,
    }

    pub(crate) struct GameFinding {
        pub(crate) kind: String,
        pub(crate) problem: String,
    }

    pub(crate) struct GameRequest {
        pub(crate) purpose: String,
        /// A tool, or an image.
        pub(crate) step: Option<String>,
        pub(crate) milliseconds: u64,
        pub(crate) tokens: u64,
        /// Of `{prompt, reply, error}`, of which `reply` or `error` is null.
        pub(crate) url: String,
    }

    /// One version of a game.
    pub(crate) struct GameDesign {
        /// Markdown.
        pub(crate) document: String,
        /// Its rules hold, and its assets are packed.
        pub(crate) is_playable: bool,
        pub(crate) width: u32,
        pub(crate) height: u32,
        pub(crate) palette: Vec<String>,
        pub(crate) images: Vec<GameImage>,
        pub(crate) sounds: Vec<GameSound>,
        pub(crate) evaluation: Option<GameEvaluation>,
        pub(crate) playtest: Option<GamePlaytest>,
    }

    pub(crate) struct GameImage {
        pub(crate) id: String,
        pub(crate) description: String,
        /// `endpoint`, `drawn`, `own` or `placeholder`.
        pub(crate) source: String,
        pub(crate) problems: Vec<String>,
        /// A background's own PNG, or the atlas.
        pub(crate) url: String,
        /// Where it is in the atlas.
        pub(crate) frame: Option<GameFrame>,
    }

    pub(crate) struct GameFrame {
        pub(crate) x: u32,
        pub(crate) y: u32,
        pub(crate) w: u32,
        pub(crate) h: u32,
    }

    pub(crate) struct GameSound {
        pub(crate) id: String,
        pub(crate) url: String,
    }

    /// Only the tools whose output differs.
    pub(crate) struct GameComparison {
        pub(crate) tools: Vec<GameToolChange>,
    }

    pub(crate) struct GameToolChange {
        pub(crate) tool: String,
        /// Unified, from A to B.
        pub(crate) diff: String,
    }
}

/// The API's twin of one of the game crate's types, which has the same fields or more.
pub(crate) fn twin<T: serde::de::DeserializeOwned>(value: &impl Serialize) -> serde_json::Result<T> {
    serde_json::from_value(serde_json::to_value(value)?)
}
