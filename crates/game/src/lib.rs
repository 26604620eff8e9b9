//! From a one-line brief to a game that has been played. Internal: this API may change in any release.
//!
//! Twelve [`Tool`]s write a [`Pack`], which is checked along the [`EDGES`] between them. [`build`] puts a pack
//! beside a runtime that plays any consistent one. [`work`] does all that needs a model or a browser.

mod app;
mod ask;
mod assets;
mod design;
mod flags;
mod folder;
mod language;
mod limits;
mod news;
mod omission;
mod outputs;
mod pack;
mod playtest;
mod rules;
mod settings;
mod tool;
mod work;

pub use self::app::{Built, build, starting_files};
pub use self::assets::{Made, Source};
pub use self::design::{Decision, Evaluation, PERSONAS, Scores};
pub use self::flags::GameArgs;
pub use self::folder::{PACK_FOLDER, Place};
pub use self::news::News;
pub use self::omission::Omission;
pub use self::outputs::Outputs;
pub use self::pack::{Comparison, Pack, Side, ToolChange, compare};
pub use self::playtest::{Finding, Playtest};
pub use self::rules::{Checker, EDGES, Edge, Fault};
pub use self::settings::{Settings, Thinking};
pub use self::tool::{Phase, Tool};
pub use self::work::{Report, Work, work};
