//! A first file of cases for a skill.

use std::path::PathBuf;

use frontagent_llm::Client;

use super::Lab;
use super::ask::ask;
use super::evals::{BehaviorCase, BehaviorCheck, Case, Evals, Expected, TriggerCase};
use crate::SkillError;

#[derive(Clone, Copy, PartialEq)]
pub enum EvalKind {
    Trigger,
    Behavior,
}

#[derive(Clone, Copy, PartialEq)]
pub enum EvalSource {
    /// The skill came with them.
    Skill,
    Model,
    /// A few that show the format, for the user to rewrite.
    Outline,
}

impl EvalKind {
    pub(super) fn file(self) -> &'static str {
        if self == Self::Trigger { "trigger-evals.json" } else { "behavior-evals.json" }
    }

    pub(super) fn command(self) -> &'static str {
        if self == Self::Trigger { "init-evals" } else { "init-behavior-evals" }
    }

    pub(super) fn shape(self) -> String {
        let rest = match self {
            Self::Trigger => r#""expected": "trigger" or "no_trigger""#,
            Self::Behavior => r#""checks": [{"id", "question", "passCriteria", "failCriteria", "weight"}]"#,
        };
        format!(r#"{{"version": 1, "cases": [{{"id", "prompt", {rest}}}]}}"#)
    }
}

impl Lab<'_> {
    pub async fn start_evals(
        &self,
        kind: EvalKind,
        client: Option<&Client>,
        force: bool,
    ) -> Result<(PathBuf, EvalSource), SkillError> {
        let path = self.path(kind.file());
        if self.project.join(&path).exists() && !force {
            return Err(SkillError::Input(format!("{} exists. --force replaces it", path.display())));
        }
        if let Some(shipped) = self.shipped(kind)? {
            return Ok((self.write(kind.file(), &shipped)?, EvalSource::Skill));
        }
        // Never the triggers: cases written from them would only agree with them.
        let about = format!("The skill {}: {}", self.skill.name, self.skill.description);
        match kind {
            EvalKind::Trigger => {
                self.start(client, (include_str!("trigger-cases.md"), about), self.trigger_outline()).await
            }
            EvalKind::Behavior => {
                let about = format!("{about}\n\n{}", self.guidance(self.skill));
                self.start(client, (include_str!("behavior-cases.md"), about), self.behavior_outline()).await
            }
        }
    }

    async fn start<C: Case>(
        &self,
        client: Option<&Client>,
        prompt: (&str, String),
        outline: Vec<C>,
    ) -> Result<(PathBuf, EvalSource), SkillError> {
        let (evals, source) = match client {
            Some(client) => (ask(client, "improve", prompt, Evals::<C>::fault).await?, EvalSource::Model),
            None => (Evals { cases: outline }, EvalSource::Outline),
        };
        Ok((self.store(C::KIND.file(), &evals)?, source))
    }

    fn trigger_outline(&self) -> Vec<TriggerCase> {
        let (name, words) = (&self.skill.name, self.skill.name.replace('-', " "));
        let cases = [
            ("called", format!("Use ${name} on the home page"), Expected::Trigger),
            ("described", format!("Help me with {words} in this app"), Expected::Trigger),
            ("typo", "Fix the typo in the footer".to_owned(), Expected::NoTrigger),
            ("upgrade", "Upgrade Vite to its latest version".to_owned(), Expected::NoTrigger),
        ];
        cases.map(|(id, prompt, expected)| TriggerCase { id: id.to_owned(), prompt, expected }).into()
    }

    fn behavior_outline(&self) -> Vec<BehaviorCase> {
        let check = BehaviorCheck {
            id: "purpose".to_owned(),
            question: format!("Does the reply do this well? {}", self.skill.description),
            pass_criteria: "Its code or advice is specific to that purpose".to_owned(),
            fail_criteria: "It is generic, or misses that purpose".to_owned(),
            weight: 1.0,
        };
        let case = |(id, task): (&str, &str)| BehaviorCase {
            id: id.to_owned(),
            prompt: format!("{task}, with an eye to {}", self.skill.name.replace('-', " ")),
            checks: vec![check.clone()],
        };
        [("card", "Write a product card in React"), ("form", "Write a sign-up form in React")]
            .map(case)
            .into()
    }
}
