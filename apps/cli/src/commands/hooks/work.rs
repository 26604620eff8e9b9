//! What the hooks remember of one conversation between its events. It is kept in the user's cache.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use frontagent_guard::Diagnostic;
use frontagent_mcp_kit::platform::{make_private_folder, replace_file};
use frontagent_workspace::{RecordedBase, Store, Tree};
use serde::{Deserialize, Serialize};

use super::edit::diagnostics;
use crate::settings;

const STATE_FILE: &str = "work.json";
const LOCK_FILE: &str = "lock";
/// A conversation that has been silent for so long is forgotten.
const LIFETIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// Its folder is locked for as long as this lives, as an agent's edits may come side by side.
pub(super) struct Work {
    pub(super) folder: PathBuf,
    pub(super) state: State,
    _lock: File,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct State {
    /// The project as it was when the work began. Without it, the base is `HEAD`.
    pub(super) base: Option<RecordedBase>,
    /// All that the guard finds in the base.
    pub(super) old_diagnostics: Option<Vec<Diagnostic>>,
    /// The new errors that the agent has been told of, and that still stood at its last edit.
    pub(super) told: Vec<Diagnostic>,
    /// How often it has been sent back since the user last spoke.
    pub(super) tries: usize,
    /// A prompt has begun work that no stop has ended yet.
    pub(super) is_under_way: bool,
    /// The user has been warned at a stop, and hasn't spoken since.
    pub(super) has_warned: bool,
}

impl Work {
    pub(super) fn open(root: &Path, conversation: &str) -> anyhow::Result<Self> {
        let all =
            settings::verify_cache().context("there is no home folder to keep its record in")?.join("hooks");
        let folder = all.join(Store::key(&(root, conversation)));
        let lock = || {
            make_private_folder(&all)?;
            std::fs::create_dir_all(&folder)?;
            let file = File::create(folder.join(LOCK_FILE))?;
            file.lock()?;
            std::io::Result::Ok(file)
        };
        let _lock = lock().with_context(|| format!("can't use {}", all.display()))?;
        let stored = std::fs::read(folder.join(STATE_FILE)).unwrap_or_default();
        Ok(Self { state: serde_json::from_slice(&stored).unwrap_or_default(), folder, _lock })
    }

    /// The user has spoken. Work that was interrupted keeps its base, as nothing has judged it yet.
    pub(super) fn begin(&mut self, root: &Path) -> anyhow::Result<()> {
        if !self.state.is_under_way {
            self.take_as_base(root)?;
            self.forget_old_conversations();
        }
        self.state.is_under_way = true;
        self.state.tries = 0;
        self.state.has_warned = false;
        Ok(())
    }

    /// From now on, only what changes after this counts.
    pub(super) fn take_as_base(&mut self, root: &Path) -> anyhow::Result<()> {
        self.state = State::default();
        self.state.base = Some(RecordedBase::of(&Tree::read(root), &self.folder)?);
        // A spec that can't be read is told of at the first edit.
        self.state.old_diagnostics = diagnostics(root, &Default::default()).ok();
        Ok(())
    }

    pub(super) fn save(&self) -> anyhow::Result<()> {
        let file = self.folder.join(STATE_FILE);
        let saved = replace_file(&file, &serde_json::to_vec(&self.state)?, 0o600);
        saved.with_context(|| format!("can't write {}", file.display()))
    }

    fn forget_old_conversations(&self) {
        let others = self.folder.with_file_name("").read_dir().into_iter().flatten().flatten();
        for other in others {
            let last_used = other.path().join(LOCK_FILE).metadata().and_then(|lock| lock.modified());
            if last_used.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LIFETIME)) {
                let _ = std::fs::remove_dir_all(other.path());
            }
        }
    }
}
