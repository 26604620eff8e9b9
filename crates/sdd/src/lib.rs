//! `sdd.yaml`, a team's rules for its project, as typed values. Internal: this API may change in any release.
//!
//! ```
//! let spec = frontagent_sdd::Spec::parse("modification_rules: { protected_files: [.env] }").unwrap();
//! assert!(spec.protection("apps/web/.env").is_some());
//! ```

mod error;
mod glob;
pub mod limits;
mod load;
mod prompt;
mod spec;
mod tree;

pub use error::{Problem, SpecError};
pub use glob::PathGlob;
pub use load::find_spec;
pub use spec::{ApprovalRule, Spec};
