//! What a path holds, and a change from one such state to another.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::roots::Place;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum State {
    Absent,
    /// The store has a copy of the file under its hash.
    File {
        hash: String,
        mode: u32,
    },
    /// Git has the file's bytes under this id. Only a checkpoint holds this state, as git may drop them one day.
    Committed {
        id: String,
        mode: u32,
    },
    Link {
        target: PathBuf,
    },
    Folder {
        /// The mode is not known before the folder is made.
        mode: Option<u32>,
    },
    /// A file that is too large or unreadable. It is never restored and never removed.
    Untracked {
        /// The file's size and time, which show that it has changed.
        #[serde(default)]
        stamp: String,
    },
    /// A path that git ignores and that a checkpoint doesn't look into.
    Unwatched,
}

impl State {
    /// Permissions don't count: the mode of a new file isn't known before it is written.
    pub(crate) fn same_content(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File { hash: a, .. }, Self::File { hash: b, .. }) => a == b,
            (Self::Folder { .. }, Self::Folder { .. }) => true,
            _ => self == other,
        }
    }

    pub(crate) fn is_folder(&self) -> bool {
        matches!(self, Self::Folder { .. })
    }

    /// Whether something is there of which nothing has a copy.
    pub(crate) fn has_no_copy(&self) -> bool {
        matches!(self, Self::Untracked { .. } | Self::Unwatched)
    }
}

/// In a checkpoint, `before` and `after` are the same.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Change {
    pub(crate) path: PathBuf,
    pub(crate) before: State,
    pub(crate) after: State,
}

impl Change {
    /// The folders that a write to `place` makes.
    pub(crate) fn folders_for(place: &Place) -> Vec<Self> {
        let made = |path| Self { path, before: State::Absent, after: State::Folder { mode: None } };
        place.missing_folders().into_iter().map(made).collect()
    }

    pub(crate) fn is_of_file(&self) -> bool {
        [&self.before, &self.after].iter().any(|state| !matches!(state, State::Absent | State::Folder { .. }))
    }
}
