//! Saving a conversation in the middle of a turn, so that a killed chat keeps that turn.

use frontagent_llm::{Message, Reply, Request};

use super::Conversation;
use crate::Error;
use crate::agent::{Channel, News};
use crate::model::Model;
use crate::session::Session;

/// The caller's way to store a conversation.
pub type Save = dyn Fn(&Conversation) + Send + Sync;

/// A session's channel, which also saves the conversation whenever it has grown.
pub(super) struct Saving<'a> {
    session: &'a Session,
    save: &'a Save,
    /// All but the messages. It already lists the turn's run, which may begin at any call.
    rest: Conversation,
}

impl<'a> Saving<'a> {
    pub(super) fn new(session: &'a Session, conversation: &Conversation, save: &'a Save) -> Self {
        let mut rest = conversation.clone();
        rest.messages.clear();
        rest.runs.push(session.ledger.run_id.clone());
        Self { session, save, rest }
    }
}

impl Channel for Saving<'_> {
    fn model(&self) -> Result<&Model, Error> {
        self.session.model()
    }

    async fn ask(&self, request: Request) -> Result<Reply, Error> {
        self.session.ask(request).await
    }

    fn tell(&self, news: News) -> Result<(), Error> {
        self.session.tell(news)
    }

    fn grown(&self, messages: &[Message]) {
        let mut conversation = self.rest.clone();
        conversation.messages = messages.to_vec();
        conversation.hide(self.session.secrets());
        // The turn's end saves over this, so it is read only after a kill.
        conversation.note("That turn was cut short. Some of its changes may have been made.");
        (self.save)(&conversation);
    }
}
