//! Diagnostics for a front-end project, over the disk and files that are only proposed.
//! Internal: this API may change in any release.
//!
//! The guard never writes and never runs Node. A false error blocks good code, so where it can't know, it
//! stays silent. [`Guard::check`] reads what is there; [`Guard::review`] says what a change would add.

mod boundary;
mod bundler;
mod check;
mod constants;
mod declared;
mod definitions;
mod diagnostic;
mod disk;
mod exports;
mod fix;
#[cfg(test)]
mod fixture;
mod globals;
mod graph;
mod guard;
mod index;
mod infer;
mod limits;
mod manifest;
mod memo;
mod messages;
mod module;
mod outline;
mod parse;
mod paths;
#[cfg(test)]
mod properties;
mod references;
mod resolve;
mod review;
mod routes;
mod rules;
mod scope;
mod structure;
mod tailwind;
mod walk;

pub use diagnostic::{Diagnostic, Excerpt, Rule, Severity};
pub use fix::FixedFile;
pub use graph::Imports;
pub use guard::Guard;
pub use infer::infer_spec;
pub use manifest::{Manifest, package_name};
pub use outline::Outline;
pub use review::Review;
pub use routes::{History, Reach, Route, RouteTable};
pub use structure::{Item, Prop, Structure, structure};
