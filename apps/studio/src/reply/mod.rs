//! A reply is a task of its own, which goes on whether or not anyone is reading its stream.

mod asides;
mod history;
mod live;
mod question;
mod relay;
mod turn;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use frontagent_mcp_kit::locked;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub(crate) use self::live::Live;
pub(crate) use self::question::{image_problem, is_image};
pub(crate) use self::relay::{Frames, follow, keep_storing, keep_sweeping, store, sweep};
use self::turn::Turn;
use crate::auth::Owned;
use crate::cluster::Signal;
use crate::db::{new_id, now};
use crate::error::{Answer, Code};
use crate::limits::{FIRST_TITLE_CHARS, STOP_TIMEOUT};
use crate::studio::{Shared, Studio};
use crate::text::one_line;
use crate::types::{Message, NewMessage, Part, ReplyEvent, Role, Status};

/// Those of this process.
#[derive(Default)]
pub(crate) struct Replies {
    /// By message, until all of each is stored.
    live: Mutex<HashMap<String, Arc<Live>>>,
    pub(crate) tasks: TaskTracker,
    /// Cancelled when the process can wait for them no longer.
    pub(crate) ending: CancellationToken,
    storing: tokio::sync::Mutex<()>,
}

impl Replies {
    pub(crate) fn stop_here(&self, conversation: &str) {
        locked(&self.live)
            .values()
            .filter(|live| live.conversation == conversation)
            .for_each(|live| live.stop.cancel());
    }
}

/// Returns once the question is stored.
pub(crate) async fn start(studio: Shared, owned: Owned, asked: NewMessage) -> Answer<Frames> {
    Code::Unavailable.unless(!studio.closing.is_cancelled(), "the server is shutting down. Try again")?;
    // A client that leaves must not cancel this between the commit and the reply's start.
    studio.replies.tasks.spawn(begin(studio.clone(), owned, asked)).await?
}

async fn begin(studio: Shared, Owned { account, conversation }: Owned, asked: NewMessage) -> Answer<Frames> {
    let (config, workspace) = (studio.config(), studio.workspace(&conversation.id));
    let (offered, paths) = (config.model(asked.model.as_deref())?, asked.attachments.unwrap_or_default());
    Code::BadInput.unless(!asked.content.trim().is_empty() || !paths.is_empty(), "the message is empty")?;
    Code::AttachmentsOff
        .unless(paths.is_empty() || config.stored.attachments_allowed, "attachments are switched off")?;
    studio.ensure_allowance(&account.id, None, 1).await?;
    let (for_model, attachments) = question::compose(&workspace, &offered, &asked.content, paths).await?;

    let named = attachments.first().filter(|_| asked.content.trim().is_empty());
    let title = one_line(named.map_or(&asked.content, |file| &file.path), FIRST_TITLE_CHARS);
    let mut question = Message { attachments, ..Message::new(Role::User, Status::Done) };
    (question.parts, question.content) = (vec![Part::Text { text: asked.content.clone() }], asked.content);
    let reply =
        Message { model: Some(offered.name.clone()), ..Message::new(Role::Assistant, Status::Running) };
    studio
        .db
        .begin_turn(&conversation.id, &title, (&question, &for_model), (&reply, studio.cluster.id))
        .await?;

    // The one before may still be waiting for its suggestions.
    studio.replies.stop_here(&conversation.id);
    let live = Arc::new(Live::new(conversation.id, reply.clone()));
    live.add(ReplyEvent::Started { question: question.clone().into(), reply: reply.into() });
    locked(&studio.replies.live).insert(live.id.clone(), live.clone());
    let turn = Turn {
        user: account.id,
        thinking: asked.thinking,
        live: live.clone(),
        studio: studio.clone(),
        spent: Default::default(),
        is_compacted: Default::default(),
        question,
        workspace,
        offered,
        config,
    };
    studio.replies.tasks.spawn(turn.run());
    Ok(live.frames())
}

impl Studio {
    /// Returns once no process is writing a reply in the conversation.
    pub(crate) async fn stop_reply(&self, conversation: &str) -> Answer<()> {
        let stopping = async {
            self.announce(Signal::Stop(conversation.to_owned())).await?;
            while self.db.is_replying(conversation).await? {
                tokio::time::sleep(Duration::from_millis(50)).await;
                self.announce(Signal::Stop(conversation.to_owned())).await?;
            }
            Ok(())
        };
        let stopped = tokio::time::timeout(STOP_TIMEOUT, stopping).await;
        stopped
            .unwrap_or_else(|_| Err(Code::StillReplying.because("the reply has not stopped yet. Try again")))
    }
}

impl Message {
    fn new(role: Role, status: Status) -> Self {
        Self {
            id: new_id(),
            role,
            status,
            content: String::new(),
            parts: Vec::new(),
            attachments: Vec::new(),
            suggestions: Vec::new(),
            model: None,
            error: None,
            created_at: now(),
        }
    }
}
