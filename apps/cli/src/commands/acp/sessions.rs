//! The conversations that an editor has open, and their turns.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use agent_client_protocol::v1::schema::{
    CloseSessionResponse, ContentBlock, ErrorCode, ListSessionsRequest, ListSessionsResponse,
    LoadSessionRequest, LoadSessionResponse, McpServer, NewSessionRequest, NewSessionResponse,
    PromptResponse, SessionId, SessionInfo, StopReason,
};
use agent_client_protocol::v1::{ConnectionTo, Responder};
use agent_client_protocol::{Client, Error};
use anyhow::{Context, ensure};
use frontagent_core::Status;
use frontagent_core::chat::{Attachment, Conversation, Said};
use frontagent_core::external::{ToolServer, Transport};
use frontagent_mcp_kit::locked;
use frontagent_text::single_spaced;
use futures::future::join_all;
use tokio::sync::OwnedMutexGuard;
use tokio_util::sync::CancellationToken;

use super::approver::EditorApprover;
use super::editor::Editor;
use super::prompt::Prompt;
use super::{AcpArgs, respond};
use crate::approver::Interrupt;
use crate::commands::chat::{Session, Store, command_in};
use crate::commands::driver::Driver;
use crate::render::Output;
use crate::render::chat::{declined, ending};
use crate::settings;

/// An editor's list shows the latest so many.
const MOST_LISTED: usize = 100;
const TITLE_WIDTH: usize = 80;

pub(super) struct Sessions {
    args: AcpArgs,
    open: Mutex<HashMap<SessionId, OpenSession>>,
}

#[derive(Clone)]
struct OpenSession {
    /// A turn holds it.
    session: Arc<tokio::sync::Mutex<Session>>,
    editor: Arc<Editor>,
    interrupt: Interrupt,
}

pub(super) struct Turn {
    session: OwnedMutexGuard<Session>,
    editor: Arc<Editor>,
    cancel: CancellationToken,
}

impl Sessions {
    pub(super) fn new(args: AcpArgs) -> Self {
        Self { args, open: Mutex::default() }
    }

    pub(super) async fn create(
        &self,
        request: NewSessionRequest,
        responder: Responder<NewSessionResponse>,
        connection: ConnectionTo<Client>,
    ) {
        let store = Store::new(&request.cwd);
        let id = store.id();
        match self.open(&request.cwd, request.mcp_servers, store, Conversation::default(), connection).await {
            Ok(editor) => {
                // The editor can't place an update until it knows the session's id.
                respond(responder, Ok(NewSessionResponse::new(id)));
                editor.offer_commands();
            }
            Err(error) => respond(responder, Err(error)),
        }
    }

    pub(super) async fn load(
        &self,
        request: LoadSessionRequest,
        connection: ConnectionTo<Client>,
    ) -> anyhow::Result<LoadSessionResponse> {
        let id = request.session_id;
        self.close(&id).await;
        let stored = Store::all(&request.cwd).into_iter().find(|(store, _)| store.id() == *id.0);
        let (store, _) = stored.ok_or(no_such_session(&id))?;
        let conversation = store.read()?;
        let editor =
            self.open(&request.cwd, request.mcp_servers, store, conversation.clone(), connection).await?;
        editor.replay(&conversation);
        editor.offer_commands();
        Ok(LoadSessionResponse::new())
    }

    pub(super) fn list(&self, request: ListSessionsRequest) -> anyhow::Result<ListSessionsResponse> {
        let project = match request.cwd {
            Some(folder) => folder,
            None => std::env::current_dir()?,
        };
        let mut sessions = Vec::new();
        for (store, time) in Store::all(&project).into_iter().take(MOST_LISTED) {
            let mut info = SessionInfo::new(store.id(), &project)
                .updated_at(jiff::Timestamp::try_from(time)?.to_string());
            // One that is damaged is listed too, and says so when it is opened.
            if let Ok(conversation) = store.read()
                && let Some(Said::User(first)) = conversation.transcript().first()
            {
                info =
                    info.title(console::truncate_str(&single_spaced(first), TITLE_WIDTH, "…").into_owned());
            }
            sessions.push(info);
        }
        Ok(ListSessionsResponse::new(sessions))
    }

    async fn open(
        &self,
        project: &Path,
        servers: Vec<McpServer>,
        store: Store,
        conversation: Conversation,
        connection: ConnectionTo<Client>,
    ) -> anyhow::Result<Arc<Editor>> {
        ensure!(
            project.is_absolute() && project.is_dir(),
            "{} is not the whole path of a folder",
            project.display()
        );
        let id = SessionId::new(store.id());
        let editor = Arc::new(Editor::new(connection, id.clone(), project));
        let interrupt = Interrupt::default();
        let mut driver = Driver::unheard(project, &self.args.driving, Some(interrupt.clone())).await?;
        driver.add_tool_servers(tool_servers(servers, project, &driver.withheld_variables));
        driver.host.approver = Arc::new(EditorApprover {
            editor: editor.clone(),
            rules: driver.approver.clone(),
            interrupt: interrupt.clone(),
        });
        let listener = editor.clone();
        driver.listen(move |event| listener.show(event));
        let session =
            Session::new(project, &self.args.bounds, &self.args.driving.model, driver, store, conversation)?;
        let session = Arc::new(tokio::sync::Mutex::new(session));
        locked(&self.open).insert(id, OpenSession { session, editor: editor.clone(), interrupt });
        Ok(editor)
    }

    pub(super) fn begin_turn(&self, id: &SessionId) -> anyhow::Result<Turn> {
        let open = locked(&self.open).get(id).cloned().ok_or(no_such_session(id))?;
        let session =
            open.session.try_lock_owned().ok().context("this conversation's last turn is still under way")?;
        let cancel = CancellationToken::new();
        *locked(&open.interrupt) = cancel.clone();
        Ok(Turn { session, editor: open.editor, cancel })
    }

    pub(super) fn cancel(&self, id: &SessionId) {
        if let Some(open) = locked(&self.open).get(id) {
            locked(&open.interrupt).cancel();
        }
    }

    /// Ends its turn, and then its app.
    pub(super) async fn close(&self, id: &SessionId) -> CloseSessionResponse {
        self.cancel(id);
        let open = locked(&self.open).remove(id);
        if let Some(open) = open {
            open.session.lock().await.chat.stop_app().await;
        }
        CloseSessionResponse::new()
    }

    pub(super) async fn close_all(&self) {
        let ids: Vec<_> = locked(&self.open).keys().cloned().collect();
        join_all(ids.iter().map(|id| self.close(id))).await;
    }
}

impl Turn {
    pub(super) async fn take(mut self, blocks: Vec<ContentBlock>) -> anyhow::Result<PromptResponse> {
        let outcome = self.answer(blocks).await;
        self.editor.end_turn();
        if let Err(error) = self.session.save() {
            self.editor.tell(&Output { error: Some(format!("{error:#}")), ..Output::default() });
        }
        match outcome {
            Ok(output) => self.editor.tell(&output),
            Err(_) if self.cancel.is_cancelled() => {}
            Err(error) => return Err(error),
        }
        let reason = if self.cancel.is_cancelled() { StopReason::Cancelled } else { StopReason::EndTurn };
        Ok(PromptResponse::new(reason))
    }

    async fn answer(&mut self, blocks: Vec<ContentBlock>) -> anyhow::Result<Output> {
        let Prompt { text, attachments } = Prompt::of(blocks, &self.editor.project)?;
        if let Some((name, argument)) = command_in(&text) {
            ensure!(
                Editor::commands().any(|(known, ..)| known == name),
                "there is no command {name}. Typing / lists them"
            );
            let is_task = name == "/run" && attachments.iter().all(Attachment::is_text);
            ensure!(
                is_task || attachments.is_empty(),
                "{name} can't take that attachment. Send it with a message"
            );
            let argument = argument.to_owned() + &Attachment::texts_of(&attachments);
            return self.session.obey(&name, &argument, self.cancel.clone()).await;
        }
        let report = self.session.say(&text, attachments, self.cancel.clone()).await?;
        let mut output = Output { lines: ending(&report, "/undo"), ..Output::default() };
        if report.status == Status::Failed && declined(&report).is_none() {
            output.error = report.error;
        }
        Ok(output)
    }
}

fn no_such_session(id: &SessionId) -> Error {
    Error::new(i32::from(ErrorCode::ResourceNotFound), format!("there is no conversation {id} here"))
}

/// No server is given the variables in `withheld`, unless the editor names them.
fn tool_servers(servers: Vec<McpServer>, project: &Path, withheld: &[String]) -> Vec<ToolServer> {
    let mut usable = Vec::new();
    for server in servers {
        match server {
            McpServer::Stdio(server) if !settings::is_own_server(&server.command) => {
                let withheld = withheld.iter().map(|name| (name.clone(), None));
                let given = server.env.into_iter().map(|variable| (variable.name, Some(variable.value)));
                let transport = Transport::Stdio {
                    command: server.command.to_string_lossy().into_owned(),
                    arguments: server.args,
                    variables: withheld.chain(given).collect(),
                    folder: PathBuf::from(project),
                };
                usable.push(ToolServer { name: server.name, transport, timeout: None });
            }
            McpServer::Http(server) => {
                let headers = server.headers.into_iter().map(|header| (header.name, header.value)).collect();
                let transport = Transport::Http { url: server.url, headers };
                usable.push(ToolServer { name: server.name, transport, timeout: None });
            }
            // We haven't offered the other transports.
            _ => {}
        }
    }
    usable
}
