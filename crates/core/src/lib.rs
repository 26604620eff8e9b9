//! Turns a task in plain words into checked, working front-end code. The model proposes; this crate checks.
//!
//! What is exported here is FrontAgent's whole Rust API. The crate prints nothing, asks nothing and has no
//! settings of its own: the caller passes a [`Host`], and reads one stream of [`Event`]s.
//!
//! ```no_run
//! use std::sync::Arc;
//! use frontagent_core::{Host, ModelSettings, RunOptions, run};
//!
//! # async fn example(approver: Arc<dyn frontagent_core::Approver>) -> Result<(), frontagent_core::Error> {
//! let mut host = Host::local("my-app", approver);
//! host.on_event = Arc::new(|event| println!("{event:?}"));
//! let mut options = RunOptions::for_task("Add a sign-in form");
//! options.model = Some(ModelSettings::new("http://127.0.0.1:11434/v1", "qwen2.5-coder:7b"));
//! println!("{:?}", run(host, options).await?.status);
//! # Ok(())
//! # }
//! ```

mod agent;
mod agent_skills;
mod answer;
mod approval;
mod changes;
mod chat;
mod check;
mod checkpoint;
mod command;
mod crash;
mod describe;
mod error;
mod event;
mod execute;
mod gate;
mod generate;
mod guidance;
mod heal;
mod host;
mod journal;
mod knowledge;
mod lessons;
mod limits;
mod lock;
mod map;
mod model;
mod options;
mod pipeline;
mod plan;
mod project;
mod rehearsal;
mod report;
mod repository;
mod review;
mod run;
mod schedule;
mod secrets;
mod session;
mod set_aside;
mod skills;
mod start;
mod task;
mod team;
mod template;
mod tool_output;
mod tool_servers;
mod undo;
mod venue;
mod verify;

pub use approval::{ApprovalRequest, Approver, Decision};
pub use check::{CheckOptions, CheckReport, check};
pub use error::Error;
pub use event::Event;
pub use frontagent_guard::{Diagnostic, FixedFile, Rule, Severity};
pub use frontagent_llm::retrieval::Rewriting;
pub use frontagent_llm::{ApiKey, Effort, ModelSettings, Provider, Usage};
pub use frontagent_mcp_kit::client::{Launcher, LocalLauncher, Server};
pub use frontagent_mcp_kit::file::FileDiff;
pub use frontagent_verify::{Check, CheckOutcome, CheckResult, Problem};
pub use host::Host;
pub use journal::{FolderJournal, JournalStore, RunHistory, RunState, history, runs};
pub use knowledge::{Passage, Query, Retrieved, Retriever};
pub use options::{ResumeOptions, RunOptions, Sandbox};
pub use plan::{Plan, Step};
pub use report::{Answer, Citation, RunReport, Screenshot, Status};
pub use skills::{ActionSkill, ErrorPolicy, PhaseSkill, Skills, TaskSkill};
pub use start::{plan, resume, run};
pub use task::{Delivery, Task, TaskType};
pub use undo::{UndoOptions, Undone, redo, undo};

/// For FrontAgent's own programs. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::agent::{
        Agent, Channel, News, Outcome, Stop, Tools, compact, ensure_offered, read_call, tools_of,
    };
    pub use crate::chat::{Chat, Conversation};
    pub use crate::describe::{ProjectInfo, describe};
    pub use crate::model::{Model, Room};
    pub use crate::pipeline::Pipeline;
    pub use crate::review::{Finding, Review, review, review_whole};
    pub use crate::schedule::run as schedule;
    pub use crate::secrets::Secrets;
    pub use crate::task::kind_of;
    pub use crate::team::Team;
    pub use crate::template::{TEMPLATE_FILES, TEMPLATES, template_files};
    pub use crate::tool_servers::{ToolServer, ToolServers, Transport};
    pub use crate::undo::can_be_undone;
    pub use crate::venue::Venue;
}
