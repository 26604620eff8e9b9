//! A project, and the one way to change it. Internal: this API may change in any release.
//!
//! **Reading.** A [`Project`] is a folder with its spec, and a [`Scan`] says which commands check and serve it. A
//! [`Change`] is its files now beside its files as they were, and a [`Store`] keeps the scratch copies in which the
//! earlier files can be built and served. In a monorepo, a [`PackageGraph`] says which packages a change can break.
//!
//! **Writing.** A [`Workspace`] is a project that one run has open. An [`Action`] on it goes through the [`gate`], then
//! the [`Journal`], then an MCP server. So [`PastRun`] can undo it, and [`repository`] can commit it and nothing else.

mod action;
mod app;
mod change;
pub mod checkpoint;
pub mod crash;
mod dev_port;
mod entry_points;
mod environment;
mod error;
mod framework;
pub mod gate;
mod git;
pub mod journal;
mod lessons;
pub mod limits;
mod lock;
mod nx;
mod package_manager;
mod packages;
mod project;
mod recorded_base;
pub mod repository;
mod scan;
mod scratch;
mod script_kind;
mod scripts;
mod set_aside;
pub mod shell;
mod store;
mod tool_output;
mod tree;
mod tsconfig;
pub mod uncommitted;
mod undo;
mod workspace;

pub use action::{Action, Ran, run_command};
pub use app::{AppSettings, CommandSetting, SETTINGS_FILE, StepJson};
pub use change::{Change, Original, Originals};
pub use environment::Environment;
pub use error::WorkspaceError;
pub use framework::Framework;
pub use git::{originals_in_git, staged_in_git};
pub use journal::Journal;
pub use lessons::{LESSONS_FILE, Lessons};
pub use lock::{ProjectLock, is_alive};
pub use package_manager::{PACKAGE_MANAGERS, exec};
pub use packages::{PackageChange, PackageGraph, SiblingBuild};
pub use project::{Project, ProjectPath, canonical_root, is_test_file};
pub use recorded_base::RecordedBase;
pub use scan::{Scan, UnstartableCommand, is_template, is_ui_file};
pub use scratch::ScratchCopy;
pub use script_kind::is_dev_server;
pub use scripts::with_arguments;
pub use store::Store;
pub use tree::{REPORT_START, Tree};
pub use undo::{PastRun, run_to_redo, run_to_undo};
pub use workspace::{Workspace, WorkspaceOptions, WriteLock};
