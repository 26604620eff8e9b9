//! Conversations and typed lines, in the project's `.frontagent/chats`.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Context;
use frontagent_core::chat::Conversation;

use crate::files::replace;

const FOLDER: &str = ".frontagent/chats";

/// One conversation's file.
#[derive(Clone)]
pub(in crate::commands) struct Store(PathBuf);

impl Store {
    pub(in crate::commands) fn new(project: &Path) -> Self {
        let time = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S-%6f");
        Self(project.join(FOLDER).join(format!("{time}.json")))
    }

    /// Returns the project's conversations, each with when it was last spoken in, the latest first.
    pub(in crate::commands) fn all(project: &Path) -> Vec<(Self, SystemTime)> {
        let mut stores = Vec::new();
        for file in project.join(FOLDER).read_dir().into_iter().flatten().flatten() {
            // A link could lead the next save to any of the user's files.
            if file.path().extension().is_some_and(|kind| kind == "json")
                && let Ok(metadata) = file.metadata()
                && metadata.is_file()
                && let Ok(time) = metadata.modified()
            {
                stores.push((Self(file.path()), time));
            }
        }
        stores.sort_by(|(a, a_time), (b, b_time)| (b_time, &b.0).cmp(&(a_time, &a.0)));
        stores
    }

    pub(super) fn latest(project: &Path) -> anyhow::Result<(Self, Conversation)> {
        let (store, _) =
            Self::all(project).into_iter().next().context("this project has no conversation to continue")?;
        let conversation = store.read()?;
        Ok((store, conversation))
    }

    pub(in crate::commands) fn id(&self) -> String {
        self.0.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(in crate::commands) fn read(&self) -> anyhow::Result<Conversation> {
        let failed = || format!("can't continue {}", self.0.display());
        Conversation::from_json(&std::fs::read_to_string(&self.0).with_context(failed)?).with_context(failed)
    }

    pub(super) fn save(&self, conversation: &Conversation) -> anyhow::Result<()> {
        if conversation.is_empty() {
            // A first message that the model refused was saved while its turn lasted.
            let _ = std::fs::remove_file(&self.0);
            return Ok(());
        }
        let saved = self.prepare().and_then(|()| replace(&self.0, &serde_json::to_string(conversation)?));
        saved.with_context(|| format!("can't save the conversation in {FOLDER}"))
    }

    /// `None` if it is a link.
    pub(super) fn typed_lines(&self) -> Option<PathBuf> {
        Some(self.0.with_file_name("history.txt")).filter(|path| !path.is_symlink())
    }

    pub(super) fn prepare(&self) -> std::io::Result<()> {
        let ignore = self.0.with_file_name(".gitignore");
        if ignore.symlink_metadata().is_ok() { Ok(()) } else { replace(&ignore, "*\n") }
    }
}
