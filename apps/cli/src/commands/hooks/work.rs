//! What the hooks remember of one conversation between its events. It is kept in the user's cache.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::Context;
use frontagent_guard::Diagnostic;
use frontagent_mcp_kit::file::content_hash;
use frontagent_mcp_kit::platform::{make_private_folder, replace_file};
use frontagent_workspace::{Change, Originals, RecordedBase, Store, Tree, originals_in_git};
use serde::{Deserialize, Serialize};

use super::client::is_agents_own;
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
    /// It is touched at each of the conversation's prompts, in whichever project.
    prompt_marker: PathBuf,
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
    /// The user has been told that the work is broken. This stands for the files as they were then, or at a later prompt.
    pub(super) broken_files: Option<String>,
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
        let state = serde_json::from_slice(&stored).unwrap_or_default();
        let prompt_marker = all.join(Store::key(&conversation)).join(LOCK_FILE);
        Ok(Self { state, folder, prompt_marker, _lock })
    }

    /// A prompt has come. Work that was interrupted, or that is known to be broken, keeps its base.
    pub(super) fn begin(&mut self, root: &Path, quotes_us: bool) -> anyhow::Result<()> {
        let had_warned = self.state.has_warned;
        if !self.state.is_under_way {
            replace_file(&self.prompt_marker, b"", 0o600)?;
            if self.state.broken_files.is_some() {
                self.state.broken_files = Some(fingerprint(root, &self.change(root)?.0));
            } else {
                self.take_as_base(root)?;
            }
            self.forget_old_conversations();
        }
        self.state.is_under_way = true;
        // Cursor sends our messages as prompts, and they must not earn more tries.
        self.state.has_warned = quotes_us && had_warned;
        if !quotes_us {
            self.state.tries = 0;
        }
        Ok(())
    }

    /// Returns all that has changed since the base, with the files as they were. The agents' own settings are left out.
    pub(super) fn change(&self, root: &Path) -> anyhow::Result<(Change, Option<Originals>)> {
        let tree = Tree::read(root);
        let mut originals = self.originals(root, &tree)?;
        if let Some(originals) = &mut originals {
            originals.retain(|path, _| !is_agents_own(path));
        }
        Ok((Change::new(tree, originals.as_ref()), originals))
    }

    pub(super) fn originals(&self, root: &Path, tree: &Tree) -> anyhow::Result<Option<Originals>> {
        if let Some(base) = &self.state.base {
            return Ok(Some(base.originals(tree, &self.folder)?));
        }
        let since = self.commit_at_prompt(root);
        Ok(originals_in_git(root, since.as_deref(), &self.folder.join("from-git"))?)
    }

    /// A worktree that the agent has entered since the prompt has no record, and may have its commits already.
    fn commit_at_prompt(&self, root: &Path) -> Option<String> {
        let prompted = self.prompt_marker.metadata().ok()?.modified().ok()?;
        // The reflog counts in whole seconds. For a time before the worktree was made, it gives the first commit.
        let seconds = prompted.duration_since(UNIX_EPOCH).ok()?.as_secs() - 1;
        let mut git = Command::new("git");
        git.current_dir(root).args(["rev-parse", "--verify", &format!("HEAD@{{{seconds} +0000}}")]);
        let output = git.output().ok().filter(|output| output.status.success())?;
        Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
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

/// It differs whenever one of the changed files does.
pub(super) fn fingerprint(root: &Path, change: &Change) -> String {
    let mut hashes = Vec::new();
    for path in &change.files {
        hashes.push((path, std::fs::read(root.join(path)).ok().map(|bytes| content_hash(&bytes))));
    }
    Store::key(&hashes)
}
