//! The one stream that the terminal, `--json` and the journal all read.

use serde::{Deserialize, Serialize};

use crate::{
    ApprovalRequest, Check, CheckResult, Diagnostic, Passage, Plan, Problem, RunReport, TaskType, Usage,
};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Event {
    /// Unless the caller gave it, `task_type` is `Modify`, and the plan has the type that the model takes it for.
    #[non_exhaustive]
    RunStarted { run_id: String, task: String, task_type: TaskType, model: Option<String> },
    /// Comes in the place of `RunStarted`.
    #[non_exhaustive]
    RunResumed { run_id: String, task: String, model: Option<String>, finished_steps: Vec<String> },
    #[non_exhaustive]
    Scanned { stack: Vec<String>, files: usize, dev_port: u16 },
    /// The task holds `phrase`, so this `SKILL.md` skill is in its prompts.
    #[non_exhaustive]
    SkillTriggered { name: String, phrase: String },
    /// What the team's knowledge says on the task, or on a `rag_query`. Every later prompt may hold it.
    #[non_exhaustive]
    Retrieved { query: String, rewritten: Option<String>, passages: Vec<Passage> },
    #[non_exhaustive]
    ModelRequested { purpose: String, step_id: Option<String>, model: String },
    /// Not journalled.
    #[non_exhaustive]
    ModelProgress { step_id: Option<String>, bytes: usize },
    /// The next piece of an answer in a chat. Not journalled.
    #[non_exhaustive]
    ModelText { text: String },
    /// The next piece of the model's thinking in a chat, where the provider shows it. Not journalled.
    #[non_exhaustive]
    ModelThought { text: String },
    /// The reply broke off, and its pieces count for nothing. Not journalled.
    #[non_exhaustive]
    ModelAbandoned {},
    #[non_exhaustive]
    ModelReplied { purpose: String, step_id: Option<String>, usage: Usage },
    /// The model looked at something. `how` is `read`, `search`, `list`, `rag_query`, `load_skill`,
    /// `list_skill_files`, or the name of a tool of the browser.
    #[non_exhaustive]
    Looked { how: String, target: String, found: bool },
    /// The oldest `messages` of a conversation have become notes.
    #[non_exhaustive]
    Compacted { messages: usize },
    /// A tool of one of the user's own MCP servers.
    #[non_exhaustive]
    ToolCalled { tool: String, arguments: serde_json::Value },
    #[non_exhaustive]
    TeamFormed { roles: Vec<String> },
    #[non_exhaustive]
    RoleStarted { role: String, round: usize, rounds: usize },
    /// What it hands on. No later role can change `tests`.
    #[non_exhaustive]
    RoleFinished {
        role: String,
        text: String,
        tests: Vec<String>,
        acceptance: Vec<serde_json::Map<String, serde_json::Value>>,
    },
    #[non_exhaustive]
    PlanRefused { faults: Vec<String> },
    /// The run's plan, or after `HealStarted` the steps of that attempt.
    #[non_exhaustive]
    PlanReady { plan: Plan },
    #[non_exhaustive]
    ApprovalRequested { request: ApprovalRequest },
    #[non_exhaustive]
    ApprovalAnswered { approved: bool },
    /// The template's files are in the folder.
    #[non_exhaustive]
    ProjectStarted { template: String, files: Vec<String> },
    #[non_exhaustive]
    StepStarted { step_id: String, action: String, target: String },
    /// The gate kept a file off the disk.
    #[non_exhaustive]
    FileRefused { step_id: String, path: String, reasons: Vec<String>, diagnostics: Vec<Diagnostic> },
    /// In a chat: the gate has passed this change, which may still need approval. Not journalled.
    #[non_exhaustive]
    FileProposed {
        path: String,
        diff: String,
        /// The whole new text, which the JSON leaves out.
        #[serde(skip)]
        content: String,
    },
    /// `fixed` is what the gate mended without the model.
    #[non_exhaustive]
    FileWritten { step_id: String, path: String, created: bool, fixed: Vec<Diagnostic> },
    /// With no `step_id`, it is one of the checks.
    #[non_exhaustive]
    CommandStarted { command: String, step_id: Option<String>, checkpoint: String },
    #[non_exhaustive]
    CommandFinished { step_id: Option<String>, succeeded: bool, changed_files: Vec<String> },
    #[non_exhaustive]
    StepFinished { step_id: String, error: Option<String> },
    /// With `baseline`, it runs on the project as it was before the change, to tell old errors from new.
    #[non_exhaustive]
    CheckStarted { check: Check, baseline: bool },
    #[non_exhaustive]
    CheckFinished { result: CheckResult, baseline: bool },
    #[non_exhaustive]
    ServerStarted { url: String },
    /// The browser has visited `done` of the pages that it knows of so far. Not journalled.
    #[non_exhaustive]
    PagesVisited { done: usize, known: usize },
    /// At one of the widths. Not journalled.
    #[non_exhaustive]
    FeatureTried { feature: String, error: Option<String> },
    /// With no `failed_steps`, it is a check that failed.
    #[non_exhaustive]
    HealStarted {
        attempt: usize,
        limit: usize,
        phase: String,
        failed_steps: Vec<String>,
        problems: Vec<Problem>,
    },
    /// The steps of the attempt have run. They take the place of `replaced_steps`.
    #[non_exhaustive]
    HealFinished { replaced_steps: Vec<String>, error: Option<String> },
    #[non_exhaustive]
    Committed { branch: String, commit: String },
    #[non_exhaustive]
    PullRequestReady { url: String, updated: bool },
    #[non_exhaustive]
    Notice { message: String },
    /// From `frontagent game`. Its `kind` says what has happened.
    #[doc(hidden)]
    #[non_exhaustive]
    Game {
        #[serde(flatten)]
        news: serde_json::Map<String, serde_json::Value>,
    },
    /// Always the last event of a run, until it is resumed or undone.
    RunFinished(Box<RunReport>),
    #[non_exhaustive]
    RunUndone { restored_files: Vec<String> },
    /// The undo before it was taken back.
    #[non_exhaustive]
    RunRedone { restored_files: Vec<String> },
}

impl Event {
    /// The `step_id` under which the work of background commands is recorded.
    pub const BACKGROUND_STEP: &str = "background";
}
