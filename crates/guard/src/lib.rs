//! Diagnostics for a front-end project, over the disk and files that are only proposed.
//! Internal: this API may change in any release.
//!
//! The guard never writes and never runs Node. A false error blocks good code, so where it can't know, it
//! stays silent. [`Guard::check`] reads what is there; [`Guard::review`] says what a change would add.

mod bundler;
mod diagnostic;
mod disk;
mod exports;
mod graph;
mod guard;
pub mod limits;
mod manifest;
mod memo;
mod module;
mod outline;
mod parse;
mod paths;
mod resolve;
mod review;
mod rules;

pub use diagnostic::{Diagnostic, Excerpt, Rule, Severity};
pub use guard::Guard;
pub use manifest::{Manifest, package_name};
pub use outline::Outline;
pub use review::Review;
