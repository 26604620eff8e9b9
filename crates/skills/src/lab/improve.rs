//! A candidate: written from the training cases, and scored on the held-out ones.

use std::path::PathBuf;

use frontagent_llm::Client;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::ask::ask;
use super::behavior::{behavior_score, try_behavior};
use super::evals::{BehaviorCase, TriggerCase, trigger_score, try_triggers};
use super::{Lab, hash};
use crate::{Skill, SkillError, Triggers, front_matter};

#[derive(Deserialize, JsonSchema)]
struct Proposal {
    #[serde(default)]
    rationale: String,
    triggers: Triggers,
    #[serde(default)]
    instructions: String,
}

/// Scores from 0 to 1, on held-out cases.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Comparison {
    pub cases: usize,
    pub current: f64,
    pub candidate: f64,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Candidate {
    pub id: String,
    pub rationale: String,
    pub triggers: Comparison,
    pub behavior: Option<Comparison>,
    /// Stands for the two sets of instructions that `behavior` compares.
    pub(super) judged: String,
    /// Of its `SKILL.md`.
    #[serde(skip)]
    pub path: PathBuf,
}

impl Comparison {
    pub fn is_worse(self) -> bool {
        self.candidate < self.current - 1e-9
    }
}

pub(super) fn judged(current: &Skill, candidate: &Skill) -> String {
    hash(&format!("{}\0{}", current.instructions, candidate.instructions))
}

pub(super) fn compare_triggers(current: &Skill, candidate: &Skill, held_out: &[TriggerCase]) -> Comparison {
    let [current, candidate] =
        [current, candidate].map(|skill| trigger_score(&try_triggers(skill, held_out)));
    Comparison { cases: held_out.len(), current, candidate }
}

impl Lab<'_> {
    /// Only what is measured may change: the triggers, and with `behavior` the instructions too.
    pub async fn improve(&self, client: &Client, behavior: bool) -> Result<Candidate, SkillError> {
        let (skill, triggers) = (self.skill, self.split::<TriggerCase>()?);
        let behavior = behavior.then(|| self.split::<BehaviorCase>()).transpose()?;

        let mut material = format!(
            "The skill:\n{}\n\nHow its triggers do:\n{}\n\n",
            skill.text,
            json!(try_triggers(skill, &triggers.training))
        );
        material += &match &behavior {
            None => "Change only the triggers, and leave `instructions` empty.".to_owned(),
            Some(cases) => {
                let results = try_behavior(client, Some(skill), &cases.training).await?;
                let shown: Vec<_> = cases
                    .training
                    .iter()
                    .zip(results)
                    .map(|(case, result)| json!({ "task": case.prompt, "result": result }))
                    .collect();
                format!(
                    "What a model wrote with it, as judged:\n{}\n\nIn `instructions`, give all that follows the front matter, improved. Keep it short.",
                    json!(shown)
                )
            }
        };
        let lacks = |proposal: &Proposal| {
            (behavior.is_some() && proposal.instructions.trim().is_empty())
                .then(|| "`instructions` is empty".to_owned())
        };
        let proposal = ask(client, "improve", (include_str!("improve.md"), material), lacks).await?;
        let instructions = if behavior.is_some() { &proposal.instructions } else { &skill.instructions };
        let text = front_matter::rewritten(&skill.text, &proposal.triggers, instructions);
        let improved = text
            .and_then(|text| skill.with_text(text))
            .map_err(|why| SkillError::Refused(format!("the candidate is not valid: {why}")))?;

        let mut candidate = Candidate {
            id: self.new_id(""),
            rationale: proposal.rationale,
            triggers: compare_triggers(skill, &improved, &triggers.held_out),
            behavior: None,
            judged: judged(skill, &improved),
            path: PathBuf::new(),
        };
        if let Some(cases) = behavior.map(|split| split.held_out) {
            let score = async |skill| {
                Ok::<_, SkillError>(behavior_score(&try_behavior(client, Some(skill), &cases).await?))
            };
            candidate.behavior = Some(Comparison {
                cases: cases.len(),
                current: score(skill).await?,
                candidate: score(&improved).await?,
            });
        }
        self.store(&format!("candidates/{}/result.json", candidate.id), &candidate)?;
        candidate.path = self.write(&format!("candidates/{}/SKILL.md", candidate.id), &improved.text)?;
        Ok(candidate)
    }

    pub(super) fn new_id(&self, suffix: &str) -> String {
        let time = jiff::Timestamp::now().strftime("%Y%m%dT%H%M%SZ");
        let mut ids =
            (1..).map(|n| if n == 1 { format!("{time}{suffix}") } else { format!("{time}{suffix}-{n}") });
        ids.find(|id| !self.project.join(self.path(&format!("candidates/{id}"))).exists()).unwrap_or_default()
    }
}
