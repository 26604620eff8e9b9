//! A project's timeline. Cards are stored as they are shown.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use super::{Finding, GameWork, Target, Verdict};
use crate::error::Refusal;

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Card {
    pub(crate) position: i64,
    pub(crate) speaker: Speaker,
    pub(crate) status: CardStatus,
    pub(crate) text: String,
    pub(crate) body: CardBody,
    pub(crate) model: Option<String>,
    /// In a race: 0 or 1.
    pub(crate) lane: Option<u8>,
    /// Why the work ended early.
    pub(crate) problem: Option<Refusal>,
    pub(crate) created_at: i64,
}

impl Card {
    /// It gets its position from the timeline.
    pub(crate) fn new(speaker: Speaker, status: CardStatus, body: CardBody) -> Self {
        Self {
            position: 0,
            speaker,
            status,
            text: String::new(),
            body,
            model: None,
            lane: None,
            problem: None,
            created_at: jiff::Timestamp::now().as_millisecond(),
        }
    }

    pub(crate) fn words(speaker: Speaker, status: CardStatus) -> Self {
        Self::new(speaker, status, CardBody::Words { target: None, pictures: Vec::new() })
    }

    pub(crate) fn begun(speaker: Speaker, model: &str) -> Self {
        Self { model: Some(model.to_owned()), ..Self::words(speaker, CardStatus::Running) }
    }

    /// Ends a card whose work was cut short. With no problem, the user stopped it.
    pub(crate) fn close(&mut self, problem: Option<Refusal>) {
        self.status = if problem.is_some() { CardStatus::Failed } else { CardStatus::Stopped };
        self.problem = problem;
        let parts: Vec<&mut Progress> = match &mut self.body {
            CardBody::Work { steps } => steps.iter_mut().map(|step| &mut step.progress).collect(),
            CardBody::Trial(trial) => trial.checks.iter_mut().map(|check| &mut check.progress).collect(),
            CardBody::Game(work) => work.tools.iter_mut().map(|tool| &mut tool.progress).collect(),
            _ => Vec::new(),
        };
        for progress in parts {
            if *progress == Progress::Running {
                *progress = Progress::Pending;
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Speaker {
    User,
    Mike,
    Emma,
    Bob,
    Alex,
    Qa,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CardStatus {
    Running,
    /// For the user's answer.
    Waiting,
    Done,
    /// The user went on without answering.
    Skipped,
    Stopped,
    Failed,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum CardBody {
    Words {
        target: Option<Target>,
        /// The hashes of those that the user attached.
        #[serde(default)]
        pictures: Vec<String>,
    },
    Prompts {
        original: String,
        options: Vec<PromptOption>,
        picked: Option<String>,
    },
    Features {
        prompt: String,
        features: Vec<Feature>,
    },
    Tree {
        nodes: Vec<TreeNode>,
    },
    Work {
        steps: Vec<WorkStep>,
    },
    Trial(Trial),
    Review {
        scores: Scores,
        findings: Vec<Finding>,
    },
    Race {
        entries: Vec<RaceEntry>,
        kept: Option<i64>,
    },
    Game(Box<GameWork>),
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS, schemars::JsonSchema)]
pub(crate) struct PromptOption {
    pub(crate) title: String,
    pub(crate) prompt: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Feature {
    pub(crate) title: String,
    pub(crate) detail: String,
    pub(crate) is_wanted: bool,
}

/// A file of the plan. It comes after the one that imports it.
#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
pub(crate) struct TreeNode {
    pub(crate) path: String,
    pub(crate) depth: usize,
    pub(crate) purpose: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
pub(crate) struct WorkStep {
    pub(crate) id: String,
    /// A tool's name.
    pub(crate) action: String,
    pub(crate) target: String,
    pub(crate) progress: Progress,
    /// Of the model's reply so far.
    pub(crate) bytes: usize,
    /// What the gate refused on the way, or why it failed.
    pub(crate) notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Progress {
    Pending,
    Running,
    Passed,
    Failed,
    /// It applies, and could not run.
    Unavailable,
}

/// QA's work. The checks and features are those of its latest pass.
#[derive(Clone, Default, Serialize, Deserialize, ToSchema, TS)]
pub(crate) struct Trial {
    pub(crate) checks: Vec<Tried>,
    pub(crate) features: Vec<Tried>,
    pub(crate) fixes: Vec<Fix>,
    pub(crate) verdict: Option<Verdict>,
    /// The one that the build made.
    pub(crate) version: Option<i64>,
    /// The features that failed before this build, and count against its version though they were not tried again.
    #[serde(default, rename = "stillFailing")]
    pub(crate) still_failing: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
pub(crate) struct Tried {
    pub(crate) name: String,
    pub(crate) progress: Progress,
    /// Why it didn't pass.
    pub(crate) detail: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
pub(crate) struct Fix {
    pub(crate) problem: String,
    /// Empty until it is planned.
    pub(crate) summary: String,
}

/// From 1 to 10.
#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
pub(crate) struct Scores {
    pub(crate) quality: u8,
    pub(crate) performance: u8,
    pub(crate) accessibility: u8,
    pub(crate) security: u8,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
pub(crate) struct RaceEntry {
    pub(crate) model: String,
    pub(crate) version: i64,
    pub(crate) verdict: Option<Verdict>,
    pub(crate) tokens: i64,
    /// Stands for `*` in the apps' address until one is kept. Absent if it doesn't build.
    pub(crate) label: Option<String>,
}
