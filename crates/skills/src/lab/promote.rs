//! Making a candidate the skill.

use super::improve::compare_triggers;
use super::{Lab, hash};
use crate::{Skill, SkillError};

/// For the caller to carry out.
pub struct Promotion {
    /// Each path, from the project's root, and its text. The `SKILL.md` is last.
    pub files: Vec<(String, String)>,
    /// The id under which the old version is kept, as a candidate like any other.
    pub old_version: String,
    /// What a copy into the project lacks.
    pub warnings: Vec<String>,
}

impl Lab<'_> {
    pub fn promote(&self, id: &str, force: bool) -> Result<Promotion, SkillError> {
        let candidate = self.candidate(id)?;
        let real = self.skill.path().and_then(|path| path.canonicalize().ok());
        let own = real.as_deref().and_then(|path| path.strip_prefix(self.project).ok()?.to_str());
        let (files, warnings) = match own {
            Some(own) => (vec![(own.to_owned(), candidate.text.clone())], Vec::new()),
            // It was scored on this project's cases, so the project gets a copy of its own.
            None => (self.copy(&candidate)?, self.not_copied()),
        };
        if !force && let Some(why) = self.objection(id, &candidate)? {
            return Err(SkillError::Refused(format!(
                "{id} was not promoted: {why}. --force promotes it all the same"
            )));
        }
        let old_version = self.new_id("-old");
        self.write(&format!("candidates/{old_version}/SKILL.md"), &self.skill.text)?;
        Ok(Promotion { files, old_version, warnings })
    }

    /// An error that says what is wrong with an id, and lists the right ones.
    pub fn no_candidate(&self, why: &str) -> SkillError {
        let (name, ids) = (&self.skill.name, self.candidate_ids());
        SkillError::Input(match ids.is_empty() {
            true => format!("{why}. {name} has none yet: `frontagent skill improve {name}` writes one"),
            false => format!("{why}. {} holds:\n  {}", self.path("candidates").display(), ids.join("\n  ")),
        })
    }

    fn candidate(&self, id: &str) -> Result<Skill, SkillError> {
        let is_known = self.candidate_ids().iter().any(|known| known == id);
        let text = if is_known { self.text(&format!("candidates/{id}/SKILL.md"))? } else { None };
        let text = text.ok_or_else(|| self.no_candidate(&format!("there is no candidate {id}")))?;
        let candidate = self
            .skill
            .with_text(text)
            .map_err(|why| SkillError::Input(format!("the candidate {id} is not valid: {why}")))?;
        if candidate.name != self.skill.name {
            return Err(SkillError::Input(format!(
                "the candidate {id} is named {}, and must be named {}",
                candidate.name, self.skill.name
            )));
        }
        Ok(candidate)
    }

    /// The triggers are scored again, as the candidate or the cases may have been edited since.
    fn objection(&self, id: &str, candidate: &Skill) -> Result<Option<String>, SkillError> {
        let (skill, result) = (self.skill, self.result(id)?.unwrap_or_default());
        if result.base.is_some_and(|base| base != hash(&skill.text)) && candidate.text != skill.text {
            return Ok(Some(format!(
                "the skill has changed since it was written, and that change would be lost. Run `frontagent skill improve {}` again",
                skill.name
            )));
        }
        let behavior = match result.behavior {
            Some(scores) if result.judged == self.judged(candidate, &self.split()?) => Some(scores),
            _ => None,
        };
        let [held_out, all] = compare_triggers(skill, candidate, &self.split()?);
        let scores = [
            ("triggers score", "the held-out cases", Some(held_out)),
            ("triggers score", "all the cases", Some(all)),
            ("behaviour scores", "the held-out cases", behavior),
        ];
        let loss = scores.into_iter().find_map(|(what, cases, scores)| {
            let scores = scores.filter(|scores| scores.is_worse())?;
            let (candidate, current) = (scores.candidate * 100.0, scores.current * 100.0);
            Some(format!("its {what} {candidate:.0}% on {cases}, against the skill's {current:.0}%"))
        });
        let unmeasured = (behavior.is_none() && candidate.instructions != skill.instructions).then(|| {
            "its instructions differ from the skill's, and the two have not been compared on the cases as they are now".to_owned()
        });
        Ok(loss.or(unmeasured))
    }
}
