//! Turns a task in plain words into checked, working front-end code. The model proposes; this crate checks.
//!
//! What is exported at the root is FrontAgent's whole Rust API. The hidden modules are for our own programs. The crate prints nothing, asks nothing and has no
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

mod answer;
mod app;
mod approval;
#[doc(hidden)]
pub mod chat;
mod check;
mod coder;
#[doc(hidden)]
pub mod context;
mod conversation;
mod deliver;
mod ending;
mod error;
mod event;
mod execute;
#[doc(hidden)]
pub mod external;
mod failure;
mod gate;
mod heal;
mod host;
mod images;
mod knowledge;
mod lessons;
mod limits;
mod lint;
mod log;
mod options;
mod plan;
mod prompt;
mod report;
#[doc(hidden)]
pub mod review;
#[doc(hidden)]
pub mod roles;
mod run;
#[doc(hidden)]
pub mod schedule;
#[doc(hidden)]
pub mod serve;
mod skills;
mod small;
mod submission;
mod task;
#[doc(hidden)]
pub mod team;
#[doc(hidden)]
pub mod templates;
mod tools;
mod undo;
mod user;
mod verify;

pub use approval::{ApprovalRequest, Approver, Decision, WEAKER_CHECKS};
pub use check::{CheckOptions, CheckReport, check};
pub use error::Error;
pub use event::Event;
pub use frontagent_guard::{Diagnostic, FixedFile, Rule, Severity};
pub use frontagent_llm::retrieval::Rewriting;
pub use frontagent_llm::{ApiKey, Effort, ModelSettings, Provider, Usage};
pub use frontagent_mcp_kit::client::{Launcher, LocalLauncher, Server};
pub use frontagent_mcp_kit::file::FileDiff;
pub use frontagent_verify::{Check, CheckOutcome, CheckResult, Problem};
pub use frontagent_workspace::journal::{FolderJournal, JournalStore};
pub use host::Host;
pub use knowledge::{Passage, Query, Retrieved, Retriever};
pub use log::{RunHistory, RunState, history, runs};
pub use options::{ResumeOptions, RunOptions, Sandbox};
pub use plan::{Exemption, Plan, Step};
pub use report::{Answer, Citation, RunReport, Screenshot, Status};
pub use run::{plan, resume, run};
pub use skills::{ActionSkill, ErrorPolicy, PhaseSkill, Skills, TaskSkill};
pub use task::{Delivery, Task, TaskType};
pub use undo::{UndoOptions, Undone, redo, undo};
