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

use self::live::Live;
pub(crate) use self::relay::Frames;
use self::turn::Turn;
use crate::auth::Owned;
use crate::cluster::Signal;
use crate::db::{NewTurn, new_id, now};
use crate::error::{Answer, Reason, ensure};
use crate::limits::{FIRST_TITLE_CHARS, STOP_TIMEOUT};
use crate::platform::Platform;
use crate::text::one_line;
use crate::types::{Message, NewMessage, Part, ReplyEvent, Role, Status};
use crate::workspace::Workspace;

/// Those of this process.
pub(crate) struct Replies {
    platform: Arc<Platform>,
    /// By message, until all of each is stored.
    live: Mutex<HashMap<String, Arc<Live>>>,
    storing: tokio::sync::Mutex<()>,
}

impl Replies {
    pub(crate) fn new(platform: Arc<Platform>) -> Self {
        Self { platform, live: Mutex::default(), storing: Default::default() }
    }

    /// Returns once the question is stored.
    pub(crate) async fn start(self: &Arc<Self>, owned: Owned, asked: NewMessage) -> Answer<Frames> {
        self.platform.shutdown.start(self.clone().begin(owned, asked)).await
    }

    /// Returns once no process is writing a reply in the conversation.
    pub(crate) async fn stop(&self, conversation: &str) -> Answer<()> {
        let Platform { db, cluster, .. } = &*self.platform;
        let stopping = async {
            cluster.announce(Signal::Stop(conversation.to_owned())).await?;
            while db.is_replying(conversation).await? {
                tokio::time::sleep(Duration::from_millis(50)).await;
                cluster.announce(Signal::Stop(conversation.to_owned())).await?;
            }
            Ok(())
        };
        tokio::time::timeout(STOP_TIMEOUT, stopping).await.map_err(|_| Reason::ReplyNotStopped)?
    }

    async fn begin(self: Arc<Self>, owned: Owned, asked: NewMessage) -> Answer<Frames> {
        let Owned { account, conversation } = owned;
        let Platform { db, cluster, allowance, flags, shutdown, .. } = &*self.platform;
        let config = self.platform.config.current();
        let offered = config.model(asked.model.as_deref())?;
        let paths = asked.attachments.unwrap_or_default();
        let is_blank = asked.content.trim().is_empty();
        ensure(!is_blank || !paths.is_empty(), Reason::EmptyMessage)?;
        ensure(paths.is_empty() || config.stored.attachments_allowed, Reason::AttachmentsOff)?;
        allowance.ensure_tokens(&account.id, None, 1).await?;

        let workspace = Workspace::new(&flags.data, &conversation.id);
        let (for_model, attachments) = question::compose(&workspace, &offered, &asked.content, paths).await?;
        let title = match attachments.first() {
            Some(file) if is_blank => one_line(&file.path, FIRST_TITLE_CHARS),
            _ => one_line(&asked.content, FIRST_TITLE_CHARS),
        };
        let question = Message {
            parts: vec![Part::Text { text: asked.content.clone() }],
            content: asked.content,
            attachments,
            ..Message::new(Role::User, Status::Done)
        };
        let reply =
            Message { model: Some(offered.name.clone()), ..Message::new(Role::Assistant, Status::Running) };
        db.begin_turn(NewTurn {
            conversation: conversation.id.clone(),
            title,
            question: question.clone(),
            for_model,
            reply: reply.clone(),
            owner: cluster.id,
            replaces: asked.replaces,
        })
        .await?;

        // The one before may still be waiting for its suggestions.
        cluster.stop_here(&conversation.id);
        let live = Arc::new(Live::new(conversation.id, reply.clone()));
        live.add(ReplyEvent::Started { question: question.clone().into(), reply: reply.into() });
        locked(&self.live).insert(live.id.clone(), live.clone());
        let turn = Turn {
            platform: self.platform.clone(),
            thinking: asked.thinking,
            _stop_listener: cluster.listen_for_stop(&live.conversation, &live.stop),
            live: live.clone(),
            spent: Default::default(),
            is_compacted: Default::default(),
            account,
            question,
            workspace,
            offered,
            config,
        };
        shutdown.tasks.spawn(turn.run());
        Ok(live.frames())
    }
}

impl Message {
    pub(crate) fn new(role: Role, status: Status) -> Self {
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
            problem: None,
            created_at: now(),
        }
    }
}
