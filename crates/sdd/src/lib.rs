//! `sdd.yaml`, a team's rules for its project, as typed values. Internal: this API may change in any release.
//!
//! ```
//! let spec = frontagent_sdd::Spec::parse("modification_rules: { protected_files: [.env] }").unwrap();
//! assert!(spec.protection("apps/web/.env").is_some());
//! ```

mod convention;
mod error;
mod glob;
mod keys;
mod limits;
mod load;
mod pasted;
mod prompt;
mod reader;
mod schema;
mod spec;
mod survey;
mod tree;

pub use convention::{Convention, FilePattern};
pub use error::{Problem, SpecError};
pub use glob::PathGlob;
pub use keys::RULE_NAMES;
pub use load::{find_spec, is_spec_name};
pub use pasted::{clean_json, clean_yaml};
pub use schema::json_schema;
pub use spec::{
    ApprovalRule, AssetRules, Boundary, Design, DirectoryRule, Enforcement, Naming, Quality, Spec,
    covers_package,
};
pub use survey::Survey;

/// The starter specs, by name.
pub const TEMPLATES: [(&str, &str); 5] = [
    ("minimal", include_str!("../../../sdd/minimal.yaml")),
    ("next", include_str!("../../../sdd/next.yaml")),
    ("react", include_str!("../../../sdd/react.yaml")),
    ("svelte", include_str!("../../../sdd/svelte.yaml")),
    ("vue", include_str!("../../../sdd/vue.yaml")),
];
