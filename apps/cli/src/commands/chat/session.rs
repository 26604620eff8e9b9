//! One conversation with its settings and its file. A terminal and an editor each drive one.

use std::path::{Path, PathBuf};

use frontagent_core::RunReport;
use frontagent_core::chat::{Attachment, Chat, Conversation};
use tokio_util::sync::CancellationToken;

use super::store::Store;
use crate::args::ModelArgs;
use crate::commands::driver::Driver;
use crate::commands::run::BoundsArgs;
use crate::{render, settings};

pub(in crate::commands) struct Session {
    pub(super) project: PathBuf,
    pub(super) bounds: BoundsArgs,
    pub(super) model_args: ModelArgs,
    pub(super) driver: Driver,
    pub(in crate::commands) chat: Chat,
    pub(super) store: Store,
}

impl Session {
    /// `driver` must have its listener and its approver.
    pub(in crate::commands) fn new(
        project: &Path,
        bounds: &BoundsArgs,
        model_args: &ModelArgs,
        driver: Driver,
        store: Store,
        conversation: Conversation,
    ) -> anyhow::Result<Self> {
        let chat = Chat::new(driver.host.clone(), bounds.applied(driver.options("")), conversation)?;
        Ok(Self {
            project: project.to_owned(),
            bounds: bounds.clone(),
            model_args: model_args.clone(),
            driver,
            chat,
            store,
        })
    }

    pub(in crate::commands) async fn say(
        &mut self,
        message: &str,
        attachments: Vec<Attachment>,
        cancel: CancellationToken,
    ) -> anyhow::Result<RunReport> {
        let store = self.store.clone();
        // A failure is told once, by the save at the turn's end.
        let save = move |conversation: &Conversation| drop(store.save(conversation));
        let report = self.chat.say(message, attachments, cancel, &save).await;
        self.driver.progress.finish();
        Ok(report?)
    }

    pub(in crate::commands) fn save(&self) -> anyhow::Result<()> {
        self.store.save(&self.chat.conversation)
    }

    pub(super) fn model_in_words(&self) -> String {
        render::plain(&self.driver.given.model.as_ref().map(settings::describe).unwrap_or_default())
    }
}
