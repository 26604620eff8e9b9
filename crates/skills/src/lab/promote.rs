//! Making a candidate the skill.

use super::Lab;
use super::evals::TriggerCase;
use super::improve::{Candidate, compare_triggers, judged};
use crate::SkillError;

/// For the caller to carry out.
pub struct Promotion {
    /// Each path, from the project's root, and its text. The `SKILL.md` is last.
    pub files: Vec<(String, String)>,
    /// The id under which the old version is kept, as a candidate like any other.
    pub old_version: String,
}

impl Lab<'_> {
    /// The triggers are scored again, as the candidate, the skill or the cases may have been edited since.
    pub fn promote(&self, id: &str, force: bool) -> Result<Promotion, SkillError> {
        let (skill, is_plain) = (self.skill, id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'));
        let text = if is_plain { self.text(&format!("candidates/{id}/SKILL.md"))? } else { None };
        let text = text.ok_or_else(|| {
            SkillError::Input(format!("there is no candidate {id} in {}", self.path("candidates").display()))
        })?;
        let candidate = skill
            .with_text(text)
            .map_err(|why| SkillError::Input(format!("the candidate {id} is not valid: {why}")))?;
        if candidate.name != skill.name {
            return Err(SkillError::Input(format!(
                "the candidate {id} is named {}, and must be named {}",
                candidate.name, skill.name
            )));
        }
        if !force {
            let refused = |why: String| {
                Err(SkillError::Refused(format!(
                    "{id} was not promoted: {why}. --force promotes it all the same"
                )))
            };
            let result = self.load::<Candidate>(&format!("candidates/{id}/result.json"))?;
            let behavior = result
                .filter(|result| result.judged == judged(skill, &candidate))
                .and_then(|result| result.behavior);
            let triggers = compare_triggers(skill, &candidate, &self.split::<TriggerCase>()?.held_out);
            let mut scores = [("triggers score", Some(triggers)), ("behaviour scores", behavior)].into_iter();
            if let Some((what, Some(scores))) =
                scores.find(|(_, scores)| scores.is_some_and(|scores| scores.is_worse()))
            {
                let (candidate, current) = (scores.candidate * 100.0, scores.current * 100.0);
                return refused(format!(
                    "its {what} {candidate:.0}% on the held-out cases, against the skill's {current:.0}%"
                ));
            }
            if behavior.is_none() && candidate.instructions != skill.instructions {
                return refused(
                    "its instructions differ from the skill's, and the two have not been compared".to_owned(),
                );
            }
        }

        let old_version = self.new_id("-old");
        self.write(&format!("candidates/{old_version}/SKILL.md"), &skill.text)?;
        let real = skill.path().and_then(|path| path.canonicalize().ok());
        let files = match real.as_deref().and_then(|path| path.strip_prefix(self.project).ok()?.to_str()) {
            Some(own) => vec![(own.to_owned(), candidate.text)],
            // It was scored on this project's cases, so the project gets a copy of its own.
            None => {
                let beside = skill.files().into_iter().filter_map(|path| Some((skill.read(&path)?, path)));
                let all = beside.chain([(candidate.text, "SKILL.md".to_owned())]);
                all.map(|(text, path)| (format!("skills/{}/{path}", skill.name), text)).collect()
            }
        };
        Ok(Promotion { files, old_version })
    }
}
