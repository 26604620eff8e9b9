//! The tools of one reply.

mod address;
mod catalogue;
mod http;

use std::sync::atomic::{AtomicUsize, Ordering};

use frontagent_core::Error;
use frontagent_core::internal::{Model, Outcome, Room, Secrets, Tools, ensure_offered, read_call, tools_of};
use frontagent_llm::{Tool, ToolCall};
use frontagent_mcp_kit::client::Servers;
use frontagent_mcp_kit::file::{CreateFile, DeleteFile, ListDirectory, ReadFile, holds_secrets};
use frontagent_mcp_kit::shell::RunCommand;
use frontagent_mcp_kit::text::shorten;
use frontagent_skills::Skill;
use tokio::sync::{OnceCell, Semaphore, SemaphorePermit};

use self::catalogue::{CHANGING, COMPACT, Call};
use crate::config::Config;
use crate::documents::text_of;
use crate::error::{Code, Refusal};
use crate::limits::{BASH_TIMEOUT, MAX_CARD_BYTES, MAX_CARD_FILES, MAX_TOOL_SESSIONS};
use crate::reply::Live;
use crate::studio::Studio;
use crate::types::{ReplyEvent, ToolOutcome, WorkspaceFile};
use crate::workspace::Workspace;

static SESSIONS: Semaphore = Semaphore::const_new(MAX_TOOL_SESSIONS);
static ALL: std::sync::LazyLock<Vec<Tool>> = std::sync::LazyLock::new(tools_of::<Call>);

pub(crate) struct Toolset<'a> {
    studio: &'a Studio,
    config: &'a Config,
    model: &'a Model,
    workspace: &'a Workspace,
    live: &'a Live,
    /// Some providers number their calls anew in each round.
    round: AtomicUsize,
    servers: OnceCell<(Servers, SemaphorePermit<'static>)>,
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Failed(refusal.error)
    }
}

impl From<String> for ToolOutcome {
    fn from(text: String) -> Self {
        Self { text, is_error: false, files: Vec::new() }
    }
}

impl<'a> Toolset<'a> {
    pub(crate) fn new(
        studio: &'a Studio,
        config: &'a Config,
        model: &'a Model,
        workspace: &'a Workspace,
        live: &'a Live,
    ) -> Self {
        Self { studio, config, model, workspace, live, round: 0.into(), servers: OnceCell::new() }
    }

    /// For the end of the system prompt.
    pub(crate) fn briefing(&self) -> String {
        if self.model.is_compact() {
            return String::new();
        }
        let today = jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date().to_string();
        let rounds = self.studio.flags.max_tool_rounds.to_string();
        let mut text = format!(
            "\n\n{}",
            include_str!("briefing.md").replace("ROUNDS", &rounds).replace("TODAY", &today)
        );
        text.push_str("\nSkills. Before work that one of these covers, read it with load_skill:");
        let mut skills: Vec<_> =
            self.config.skills.all().filter(|skill| skill.is_offered_to_models).collect();
        // The team's own first, as room may run out.
        skills.sort_by_key(|skill| skill.path().is_none());
        let mut room = self.model.section_room();
        let lines = skills.iter().map(|skill| format!("\n- {}: {}", skill.name, skill.description));
        text.extend(lines.filter(|line| room.admits(line)));
        text
    }

    /// Ends its servers, and with them every command.
    pub(crate) async fn put_away(&self) {
        if let Some((servers, _)) = self.servers.get() {
            servers.stop_all().await;
            let _ = self.workspace.with(Workspace::drop_snapshots).await;
        }
    }

    async fn servers(&self) -> Result<&Servers, Refusal> {
        let start = || async {
            let turn = SESSIONS.acquire().await?;
            self.workspace.with(|workspace| Ok(workspace.create().map(drop)?)).await?;
            Ok::<_, Refusal>((self.studio.launcher.servers(&self.workspace.root), turn))
        };
        Ok(&self.servers.get_or_try_init(start).await?.0)
    }

    async fn run(&self, call: &ToolCall, room: &Room) -> Result<ToolOutcome, Error> {
        ensure_offered(call, &self.offered())?;
        Ok(match read_call(call)? {
            Call::ReadFile { path, start_line, encoding } => {
                let read = ReadFile { path, start_line, encoding, ..Default::default() };
                room.cut(&self.servers().await?.call(read).await?.text).into()
            }
            Call::WriteFile { path, content } => {
                let size = content.len();
                self.workspace.with(move |workspace| workspace.ensure_room(size)).await?;
                let write = CreateFile { path, content, overwrite: true, ..Default::default() };
                wrote(self.workspace.file(&self.servers().await?.call(write).await?.typed.path, size as u64))
            }
            Call::ListFiles { path } => {
                let list = ListDirectory { path, recursive: true, ..Default::default() };
                room.cut(&self.servers().await?.call(list).await?.text).into()
            }
            Call::DeleteFile { path } => {
                self.servers()
                    .await?
                    .call(DeleteFile { path: path.clone(), recursive: true, ..Default::default() })
                    .await?;
                format!("Deleted {path}.").into()
            }
            Call::Bash { command } => self.bash(command, room).await?,
            Call::HttpRequest(request) => {
                let response = http::send(request, &self.studio.flags.allow_origin).await;
                room.cut(&response.map_err(|error| Error::Failed(format!("{error:#}")))?).into()
            }
            Call::ReadDocument { path, offset } => {
                let (bytes, file) = self.workspace.with(move |workspace| workspace.read(&path)).await?;
                page_of(&text_of(&file.path, &bytes).await?, offset.unwrap_or_default(), room).into()
            }
            Call::WriteDocument { path, content } => {
                let write = move |workspace: &Workspace| {
                    let bytes = frontagent_documents::write(&path, &content)
                        .map_err(|error| Code::BadInput.because(error))?;
                    workspace.write(&path, &bytes)
                };
                wrote(self.workspace.with(write).await?)
            }
            Call::LoadSkill { name } => {
                let (name, path) = name.split_once('/').unwrap_or((&name, "SKILL.md"));
                let skill = self.skill(name)?;
                let text = match path {
                    "SKILL.md" => Some(skill.instructions.clone()),
                    _ => skill.read(path).filter(|_| !holds_secrets(path)),
                };
                room.cut(
                    &text
                        .ok_or_else(|| Error::Failed(format!("the skill {name} has no text file {path}")))?,
                )
                .into()
            }
            Call::ListSkillFiles { name } => {
                let files = self.skill(&name)?.files().into_iter().filter(|path| !holds_secrets(path));
                room.cut(
                    &files.fold(format!("{name}/SKILL.md"), |list, path| format!("{list}\n{name}/{path}")),
                )
                .into()
            }
        })
    }

    async fn bash(&self, command: String, room: &Room) -> Result<ToolOutcome, Error> {
        let list = |workspace: &Workspace| Ok(workspace.list().files);
        let before = self.workspace.with(list).await?;
        let secrets = self.workspace.with(secrets_in).await?;
        let command =
            RunCommand { command, timeout: Some(BASH_TIMEOUT.as_secs() * 1000), ..Default::default() };
        let ran = self.servers().await?.call(command).await?.typed;
        let mut files = self.workspace.with(list).await?;
        files.retain(|(file, time)| {
            let old = before.binary_search_by(|(old, _)| old.path.cmp(&file.path)).map(|at| &before[at]);
            !old.is_ok_and(|(old, old_time)| old.size == file.size && old_time == time)
        });
        let ending = match ran.exit_code.filter(|_| !ran.timed_out) {
            Some(code) => format!("[Exit code {code}]"),
            None => format!("[Stopped after {} s]", BASH_TIMEOUT.as_secs()),
        };
        Ok(ToolOutcome {
            text: format!("{}\n{ending}", room.cut_start(&secrets.hide(ran.output.trim_end())))
                .trim_start_matches('\n')
                .to_owned(),
            is_error: ran.exit_code != Some(0),
            files: files.into_iter().map(|(file, _)| file).take(MAX_CARD_FILES).collect(),
        })
    }

    fn skill(&self, name: &str) -> Result<&Skill, Error> {
        let skill = self.config.skills.get(name).ok().filter(|skill| skill.is_offered_to_models);
        skill.ok_or_else(|| Error::Failed(format!("there is no skill `{name}`")))
    }

    fn card_of(&self, call: &ToolCall) -> String {
        format!("{}:{}", self.round.load(Ordering::Relaxed), call.id)
    }
}

impl Tools for Toolset<'_> {
    fn offered(&self) -> Vec<Tool> {
        let is_offered = |tool: &&Tool| match tool.name.as_str() {
            name if self.model.is_compact() => COMPACT.contains(&name),
            name => name != "bash" || self.studio.launcher.sandbox_problem.is_none(),
        };
        ALL.iter().filter(is_offered).cloned().collect()
    }

    fn may_change_things(&self, call: &ToolCall) -> bool {
        CHANGING.contains(&call.name.as_str())
    }

    fn expect(&self, calls: &[ToolCall]) {
        self.round.fetch_add(1, Ordering::Relaxed);
        for call in calls {
            let (id, name, arguments) = (self.card_of(call), call.name.clone(), call.arguments.clone());
            self.live.add(ReplyEvent::ToolCall { id, name, arguments });
        }
    }

    async fn call(&self, call: &ToolCall, room: Room) -> Result<Outcome, Error> {
        self.live.add(ReplyEvent::ToolExecutionStart { id: self.card_of(call) });
        let outcome = Box::pin(self.run(call, &room)).await;
        // The file server's advice names a tool of its own.
        let failure = |error: Error| error.to_string().replace("with search_code", "with list_files");
        let outcome = outcome.unwrap_or_else(|error| ToolOutcome { is_error: true, ..failure(error).into() });
        let shown = ToolOutcome { text: shorten(&outcome.text, MAX_CARD_BYTES), ..outcome };
        self.live.add(ReplyEvent::ToolResult { id: self.card_of(call), outcome: shown });
        Ok(Outcome { text: outcome.text, is_error: outcome.is_error, terminates: false, images: Vec::new() })
    }
}

/// The values in the workspace's files of secrets, which a command may print.
fn secrets_in(workspace: &Workspace) -> Result<Secrets, Refusal> {
    let mut contents = Vec::new();
    for (file, _) in workspace.list().files {
        if holds_secrets(&file.path)
            && let Ok((bytes, _)) = workspace.read(&file.path)
        {
            contents.push(bytes);
        }
    }
    Ok(Secrets::in_files(contents, None))
}

fn wrote(file: WorkspaceFile) -> ToolOutcome {
    ToolOutcome {
        text: format!("Wrote {} ({} bytes).", file.path, file.size),
        is_error: false,
        files: vec![file],
    }
}

/// As much of a document as fits, and how to get the rest.
pub(crate) fn page_of(text: &str, offset: usize, room: &Room) -> String {
    let start = text.floor_char_boundary(offset);
    let page = room.head(&text[start..]);
    if start + page.len() == text.len() {
        return page.to_owned();
    }
    let page = page.rfind('\n').map_or(page, |end| &page[..=end]);
    format!(
        "{page}\n[Cut at byte {0} of {1}. Call read_document with offset {0} for more.]",
        start + page.len(),
        text.len()
    )
}
