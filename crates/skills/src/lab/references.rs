//! The files that a `SKILL.md` names. A run can load them, so a skill is measured with them.

use super::Lab;
use crate::Skill;
use crate::limits::MAX_LAB_REFERENCE_BYTES;
use crate::triggers::holds_whole;

#[derive(Default)]
pub(super) struct References {
    /// Each under its path.
    pub(super) text: String,
    left_out: Vec<String>,
}

impl Lab<'_> {
    /// Each whole or not at all. Never the cases, as the writer must not see the checks.
    pub(super) fn references(&self, skill: &Skill) -> References {
        let is_shown = |path: &String| {
            holds_whole(&skill.instructions, path)
                && !path.starts_with("evals/")
                && !(self.holds_secrets)(path)
        };
        let mut found = References::default();
        for path in skill.files().into_iter().filter(is_shown) {
            let section = skill.read(&path).map(|text| format!("\n\nThe skill's file {path}:\n{text}"));
            match section.filter(|section| found.text.len() + section.len() <= MAX_LAB_REFERENCE_BYTES) {
                Some(section) => found.text += &section,
                None => found.left_out.push(path),
            }
        }
        found
    }

    /// All of `skill` that a writer is shown.
    pub(super) fn guidance(&self, skill: &Skill) -> String {
        format!("{}{}", skill.instructions, self.references(skill).text)
    }

    /// A warning, if behaviour is measured without some of them.
    pub fn references_left_out(&self) -> Option<String> {
        let paths = self.references(self.skill).left_out.join(", ");
        (!paths.is_empty()).then(|| {
            format!("the model was not shown {paths}: of a skill's files it gets only text, up to {MAX_LAB_REFERENCE_BYTES} bytes")
        })
    }
}
