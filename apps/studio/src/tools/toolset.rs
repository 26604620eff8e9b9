//! What the tools of one reply work on, and the cards that show their calls.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use frontagent_agent::{Call, Output, ToolError, ToolResult};
use frontagent_llm::Client;
use frontagent_mcp_kit::client::{Answer, Server, Servers};
use frontagent_mcp_kit::{ServerTool, locked};
use frontagent_text::shorten;
use tokio::sync::{OnceCell, Semaphore, SemaphorePermit};

use crate::config::Config;
use crate::error::Refusal;
use crate::limits::{MAX_CARD_BYTES, MAX_TOOL_SESSIONS, SKILLS_SHARE};
use crate::platform::Platform;
use crate::types::{Part, ReplyEvent, ToolOutcome, WorkspaceFile};
use crate::workspace::Workspace;

static SESSIONS: Semaphore = Semaphore::const_new(MAX_TOOL_SESSIONS);

/// Whose reply it is, and where it works.
pub(crate) struct Setting<'a> {
    pub(crate) platform: &'a Platform,
    pub(crate) config: &'a Config,
    pub(crate) model: &'a Client,
    pub(crate) workspace: &'a Workspace,
    pub(crate) user: &'a str,
}

pub(crate) struct Toolset<'a> {
    pub(super) platform: &'a Platform,
    pub(super) config: &'a Config,
    pub(super) model: &'a Client,
    pub(super) workspace: &'a Workspace,
    user: &'a str,
    show: &'a (dyn Fn(ReplyEvent) + Sync),
    /// The files that each call has written, by its number.
    written: Mutex<HashMap<usize, Vec<WorkspaceFile>>>,
    has_written: AtomicBool,
    servers: OnceCell<(Servers, SemaphorePermit<'static>)>,
}

impl From<Refusal> for ToolError {
    fn from(refusal: Refusal) -> Self {
        Self::Failed(refusal.error)
    }
}

impl<'a> Toolset<'a> {
    pub(crate) fn new(setting: Setting<'a>, show: &'a (dyn Fn(ReplyEvent) + Sync)) -> Self {
        let Setting { platform, config, model, workspace, user } = setting;
        Self {
            platform,
            config,
            model,
            workspace,
            user,
            show,
            written: Mutex::default(),
            has_written: AtomicBool::new(false),
            servers: OnceCell::new(),
        }
    }

    /// For the end of the system prompt.
    pub(crate) fn briefing(&self) -> String {
        if self.model.is_small() {
            return String::new();
        }
        let today = jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date().to_string();
        let rounds = self.platform.flags.max_tool_rounds.to_string();
        let mut text = format!(
            "\n\n{}",
            include_str!("briefing.md").replace("ROUNDS", &rounds).replace("TODAY", &today)
        );
        text.push_str("\nSkills. Before work that one of these covers, read it with load_skill:");
        let mut skills: Vec<_> =
            self.config.skills.all().filter(|skill| skill.is_offered_to_models).collect();
        // The team's own first, as room may run out.
        skills.sort_by_key(|skill| skill.path().is_none());
        let mut budget = self.model.share_of_context(SKILLS_SHARE);
        let lines = skills.iter().map(|skill| format!("\n- {}: {}", skill.name, skill.description));
        text.extend(lines.filter(|line| budget.admit(line)));
        text
    }

    /// Ends its servers, and with them every command.
    pub(crate) async fn put_away(&self) {
        if let Some((servers, _)) = self.servers.get() {
            servers.stop_all().await;
            let _ = self.workspace.with(Workspace::drop_snapshots).await;
        }
        if self.servers.initialized() || self.has_written.load(Ordering::Relaxed) {
            let _ = self.workspace.measure(&self.platform.db).await;
        }
    }

    pub(crate) fn show_cards(&self, calls: &[Call]) {
        for call in calls {
            (self.show)(ReplyEvent::ToolCall {
                id: call.number.to_string(),
                name: call.name.to_owned(),
                arguments: call.arguments.clone(),
            });
        }
    }

    pub(crate) fn show_start(&self, call: &Call) {
        (self.show)(ReplyEvent::ToolExecutionStart { id: call.number.to_string() });
    }

    pub(crate) fn show_result(&self, call: &Call, result: &ToolResult) {
        let (text, is_error) = match result {
            Ok(output) => (output.text.as_str(), output.is_error),
            Err(error) => (error.text(), true),
        };
        let files = locked(&self.written).get(&call.number).cloned().unwrap_or_default();
        let outcome = ToolOutcome { text: shorten(text, MAX_CARD_BYTES), is_error, files };
        (self.show)(ReplyEvent::ToolResult { id: call.number.to_string(), outcome });
    }

    /// Refuses unless the user and the workspace have room for `bytes`. Returns how many the user has free.
    pub(super) async fn ensure_room(&self, bytes: usize) -> Result<u64, Refusal> {
        self.has_written.store(true, Ordering::Relaxed);
        self.workspace.with(move |workspace| workspace.ensure_room(bytes)).await?;
        self.workspace.measure(&self.platform.db).await?;
        self.platform.allowance.ensure_disk(self.user, bytes).await
    }

    /// Returns where a tool may write what it calls `path`. It replaces what tools have made, and no file of the user's.
    pub(super) async fn writable_path(&self, path: String) -> Result<String, Refusal> {
        let mut made = HashSet::new();
        made.extend(locked(&self.written).values().flatten().map(|file| file.path.clone()));
        let messages = self.platform.db.messages(&self.workspace.conversation).await?;
        for part in messages.iter().flat_map(|message| &message.parts) {
            if let Part::Tool { card } = part
                && let Some(outcome) = &card.outcome
            {
                made.extend(outcome.files.iter().map(|file| file.path.clone()));
            }
        }
        for attachment in messages.iter().flat_map(|message| &message.attachments) {
            made.remove(&attachment.path);
        }
        self.workspace.with(move |workspace| Ok(workspace.free_path(&path, &made))).await
    }

    /// Ends whatever command is running.
    pub(super) async fn stop_shell(&self) {
        if let Some((servers, _)) = self.servers.get() {
            servers.stop(Server::Shell).await;
        }
    }

    /// Has the call's card link to these files.
    pub(super) fn link(&self, call: &Call, files: Vec<WorkspaceFile>) {
        locked(&self.written).insert(call.number, files);
    }

    pub(super) fn wrote(&self, call: &Call, file: WorkspaceFile) -> Output {
        let text = format!("Wrote {} ({} bytes).", file.path, file.size);
        self.link(call, vec![file]);
        text.into()
    }

    /// Calls a tool of one of our MCP servers, which start with the first call.
    pub(super) async fn call<A: ServerTool>(&self, arguments: A) -> Result<Answer<A::Output>, ToolError> {
        let start = || async {
            let turn = SESSIONS.acquire().await?;
            self.workspace.with(|workspace| Ok(workspace.create().map(drop)?)).await?;
            Ok::<_, Refusal>((self.platform.launcher.servers(&self.workspace.root), turn))
        };
        let (servers, _) = self.servers.get_or_try_init(start).await?;
        // The file server's advice names a tool of its own.
        let failure = |error: String| error.replace("with search_code", "with list_files");
        Ok(servers.call(arguments).await.map_err(|error| failure(error.to_string()))?)
    }
}
