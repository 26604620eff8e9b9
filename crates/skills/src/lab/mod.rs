//! The Skill Lab: evals for one skill, its scores, and candidates that are scored on cases their author never saw.

mod ask;
mod behavior;
mod copy;
mod evals;
mod improve;
mod promote;
mod references;
mod split;
mod starters;

use std::path::{Path, PathBuf};

pub use behavior::{BehaviorResult, CheckVerdict, behavior_score};
pub use evals::{Expected, TriggerResult, one_sided, trigger_score};
use frontagent_text::without_bom;
pub use improve::{Candidate, Comparison, Outcome};
pub use promote::Promotion;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sha2::{Digest, Sha256};
pub use starters::{EvalKind, EvalSource};

use crate::skill::read_text;
use crate::{Skill, SkillError};

const FORMAT_VERSION: u64 = 1;

pub struct Lab<'a> {
    skill: &'a Skill,
    project: &'a Path,
    /// Says which of a skill's files no model may see.
    holds_secrets: fn(&str) -> bool,
}

impl<'a> Lab<'a> {
    pub fn new(project: &'a Path, skill: &'a Skill, holds_secrets: fn(&str) -> bool) -> Self {
        Self { skill, project, holds_secrets }
    }

    /// Of one of this lab's files, from the project's root.
    fn path(&self, name: &str) -> PathBuf {
        Path::new(".frontagent/skill-lab").join(&self.skill.name).join(name)
    }

    /// `None` if there is no such file.
    fn text(&self, name: &str) -> Result<Option<String>, SkillError> {
        let (shown, path) = (self.path(name), self.project.join(self.path(name)));
        let text = path.exists().then(|| read_text(&path)).transpose();
        text.map_err(|why| SkillError::Input(format!("can't read {}: {why}", shown.display())))
    }

    fn load<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, SkillError> {
        self.text(name)?
            .map(|text| versioned(&text, &self.path(name).to_string_lossy(), "Delete it"))
            .transpose()
    }

    /// Whole or not at all.
    fn write(&self, name: &str, text: &str) -> Result<PathBuf, SkillError> {
        let path = self.project.join(self.path(name));
        let draft = path.with_extension(format!("{}.tmp", std::process::id()));
        let written = path
            .parent()
            .into_iter()
            .try_for_each(std::fs::create_dir_all)
            .and_then(|()| std::fs::write(&draft, text));
        written
            .and_then(|()| std::fs::rename(draft, path))
            .map(|()| self.path(name))
            .map_err(|error| SkillError::Input(format!("can't write {}: {error}", self.path(name).display())))
    }

    fn store(&self, name: &str, value: &impl Serialize) -> Result<PathBuf, SkillError> {
        let mut json = serde_json::json!({ "version": FORMAT_VERSION, "skillName": self.skill.name });
        if let (Some(head), Ok(Value::Object(fields))) = (json.as_object_mut(), serde_json::to_value(value)) {
            head.extend(fields);
        }
        self.write(name, &format!("{json:#}\n"))
    }
}

fn versioned<T: DeserializeOwned>(text: &str, name: &str, fix: &str) -> Result<T, SkillError> {
    let invalid =
        |why: &dyn std::fmt::Display| SkillError::Input(format!("{name} is not valid: {why}. {fix}"));
    let json: Value = serde_json::from_str(without_bom(text)).map_err(|error| invalid(&error))?;
    if !json.is_object() {
        return Err(invalid(&"it is not a JSON object"));
    }
    if json["version"].as_u64() > Some(FORMAT_VERSION) {
        return Err(SkillError::Input(format!("{name} is from a newer FrontAgent. Upgrade to use it")));
    }
    serde_path_to_error::deserialize(json).map_err(|error| invalid(&error))
}

fn hash(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))[..16].to_owned()
}
