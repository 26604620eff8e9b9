//! Skills in the Agent Skills format: a folder with a `SKILL.md`. Internal: this API may change in any release.
//!
//! A [`Library`] finds them, a [`Skill`] says whether a task triggers it, and a [`lab::Lab`] measures and improves one.

mod front_matter;
pub mod lab;
mod library;
mod limits;
mod skill;
mod triggers;

use frontagent_llm::ModelError;
pub use library::{Library, PROJECT_FOLDERS};
pub use skill::{Skill, scaffold};
pub use triggers::Triggers;

#[derive(Debug, thiserror::Error)]
pub enum SkillError {
    /// A name, a file or a flag is wrong.
    #[error("{0}")]
    Input(String),
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Model(#[from] ModelError),
}

impl SkillError {
    /// False if it is the user's input or settings that are wrong.
    pub fn is_failure(&self) -> bool {
        !matches!(
            self,
            Self::Input(_) | Self::Model(ModelError::Settings(_) | ModelError::Unauthorized { .. })
        )
    }
}
