//! Conversations and typed lines, in the project's `.frontagent/chats`.

use std::path::{Path, PathBuf};

use anyhow::Context;
use frontagent_core::chat::Conversation;

use crate::files::replace;

const FOLDER: &str = ".frontagent/chats";

/// One conversation's file.
#[derive(Clone)]
pub(super) struct Store(PathBuf);

impl Store {
    pub(super) fn new(project: &Path) -> Self {
        let time = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S-%6f");
        Self(project.join(FOLDER).join(format!("{time}.json")))
    }

    /// The one that was last spoken in.
    pub(super) fn latest(project: &Path) -> anyhow::Result<(Self, Conversation)> {
        let files = project.join(FOLDER).read_dir().into_iter().flatten().flatten();
        let files = files.filter(|file| file.path().extension().is_some_and(|kind| kind == "json"));
        // A link could lead the next save to any of the user's files.
        let dated = files.filter_map(|file| {
            Some((file.metadata().ok().filter(|file| file.is_file())?.modified().ok()?, file.path()))
        });
        let (_, path) = dated.max().context("this project has no conversation to continue")?;
        let failed = || format!("can't continue {}", path.display());
        let conversation = Conversation::from_json(&std::fs::read_to_string(&path).with_context(failed)?)
            .with_context(failed)?;
        Ok((Self(path), conversation))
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
