//! What a piece of work is to do, as it is stored.

use frontagent_core::TaskType;
use serde::{Deserialize, Serialize};

use crate::types::Speaker;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Order {
    Sharpen(Idea),
    ListFeatures(Idea),
    Build(Brief),
    Race {
        brief: Brief,
        rival: String,
    },
    Review,
    Game(frontagent_game::Work),
    /// Have the model say what these words mean for a card that waits, or for work that is unfinished.
    Triage {
        words: String,
        /// What they ask for if they are a new request.
        request: Box<Order>,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Idea {
    pub(crate) prompt: String,
    /// The hashes of the pictures that show what to build.
    #[serde(default)]
    pub(crate) pictures: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Brief {
    pub(crate) task: String,
    pub(crate) kind: TaskType,
    /// They are the user's own words, and the model decides whether to answer or to build.
    #[serde(default)]
    pub(crate) may_be_question: bool,
    pub(crate) crew: Crew,
    /// The titles of those that QA must try.
    pub(crate) features: Vec<String>,
    /// Those that the model is shown first.
    pub(crate) files: Vec<String>,
    #[serde(default)]
    pub(crate) pictures: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Crew {
    /// A plan, made by this role.
    Planner(Speaker),
    /// The tool loop, for Alex alone.
    Solo,
    /// The tool loop, for Emma, Bob and Alex in turn.
    Relay,
}

impl Order {
    /// An aside changes no file, and leaves a card that waits and unfinished work as they are.
    pub(crate) fn is_aside(&self) -> bool {
        match self {
            Self::Review | Self::Triage { .. } => true,
            Self::Build(brief) => brief.kind == TaskType::Query,
            _ => false,
        }
    }

    /// Returns what is asked for, in words.
    pub(crate) fn text(&self) -> &str {
        match self {
            Self::Sharpen(idea) | Self::ListFeatures(idea) => &idea.prompt,
            Self::Build(brief) | Self::Race { brief, .. } => &brief.task,
            Self::Game(frontagent_game::Work::Change(words)) | Self::Triage { words, .. } => words,
            Self::Game(_) | Self::Review => "",
        }
    }

    pub(crate) fn pictures(&self) -> &[String] {
        match self {
            Self::Sharpen(idea) | Self::ListFeatures(idea) => &idea.pictures,
            Self::Build(brief) | Self::Race { brief, .. } => &brief.pictures,
            Self::Triage { request, .. } => request.pictures(),
            Self::Game(_) | Self::Review => &[],
        }
    }
}

impl Brief {
    pub(crate) fn question(words: &str, pictures: &[String], speaker: Speaker) -> Self {
        Self {
            task: words.to_owned(),
            kind: TaskType::Query,
            may_be_question: false,
            crew: Crew::Planner(speaker),
            features: Vec::new(),
            files: Vec::new(),
            pictures: pictures.to_vec(),
        }
    }

    /// Whether it asks what is wrong with the version in use, so that a failure is that version's own.
    pub(crate) fn examines_base(&self) -> bool {
        self.kind == TaskType::Debug || self.crew == Crew::Planner(Speaker::Qa)
    }
}
