//! How hard a model thinks.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

/// A model that lacks the chosen level gets the nearest one that it has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Effort {
    Minimal,
    Low,
    Medium,
    High,
    Xhigh,
    Max,
}

impl Effort {
    const ALL: [Self; 6] = [Self::Minimal, Self::Low, Self::Medium, Self::High, Self::Xhigh, Self::Max];

    /// Its name in settings, which is also every provider's.
    pub fn name(self) -> &'static str {
        match self {
            Self::Minimal => "minimal",
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
            Self::Xhigh => "xhigh",
            Self::Max => "max",
        }
    }

    /// Of two that are as near, it takes the higher.
    pub(crate) fn nearest_of(self, levels: &[Self]) -> Option<Self> {
        levels.iter().rev().copied().min_by_key(|level| (*level as u8).abs_diff(self as u8))
    }
}

impl fmt::Display for Effort {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for Effort {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.into_iter().find(|level| level.name().eq_ignore_ascii_case(word.trim()));
        found.ok_or("must be minimal, low, medium, high, xhigh or max")
    }
}
