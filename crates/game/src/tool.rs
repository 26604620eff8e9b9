//! The twelve tools, and their four phases.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::EDGES;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Tool {
    Gameplay,
    Economy,
    SystemDesign,
    Proposal,
    SceneDesign,
    UiArchitecture,
    Story,
    Character,
    AssetManifest,
    Copywriting,
    Layout,
    Timeline,
}

/// Its contract: each of its tools has an output, and the rules hold on every edge that leads to them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Foundation,
    Experience,
    RenderPreparation,
    RuntimeMapping,
}

impl Tool {
    /// In an order in which they can run.
    pub const ALL: [Self; 12] = [
        Self::Gameplay,
        Self::Economy,
        Self::SystemDesign,
        Self::Proposal,
        Self::SceneDesign,
        Self::UiArchitecture,
        Self::Story,
        Self::Character,
        Self::AssetManifest,
        Self::Copywriting,
        Self::Layout,
        Self::Timeline,
    ];

    pub fn phase(self) -> Phase {
        match self {
            Self::Gameplay | Self::Economy | Self::SystemDesign | Self::Proposal => Phase::Foundation,
            Self::SceneDesign | Self::UiArchitecture | Self::Story | Self::Character => Phase::Experience,
            Self::AssetManifest | Self::Copywriting => Phase::RenderPreparation,
            Self::Layout | Self::Timeline => Phase::RuntimeMapping,
        }
    }

    /// The tools whose outputs it is shown.
    pub(crate) fn inputs(self) -> impl Iterator<Item = Self> {
        let feeds = move |from: &Self| EDGES.iter().any(|edge| edge.from == *from && edge.to == self);
        Self::ALL.into_iter().filter(move |from| *from != self).filter(feeds)
    }

    /// Its inputs, and all of the earlier phases.
    pub(crate) fn prerequisites(self) -> impl Iterator<Item = Self> {
        let comes_first =
            move |other: &Self| other.phase() < self.phase() || self.inputs().any(|input| input == *other);
        Self::ALL.into_iter().filter(comes_first)
    }
}

impl Phase {
    pub const ALL: [Self; 4] =
        [Self::Foundation, Self::Experience, Self::RenderPreparation, Self::RuntimeMapping];

    pub(crate) fn tools(self) -> impl Iterator<Item = Tool> {
        Tool::ALL.into_iter().filter(move |tool| tool.phase() == self)
    }
}

impl fmt::Display for Tool {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}
