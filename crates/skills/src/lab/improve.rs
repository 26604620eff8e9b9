//! A candidate: written from the training cases, and scored on the held-out ones.

use std::path::PathBuf;

use frontagent_llm::Client;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::ask::ask;
use super::behavior::{behavior_score, try_behavior};
use super::evals::{BehaviorCase, TriggerCase, one_sided, trigger_score, try_triggers};
use super::split::Split;
use super::{Lab, hash};
use crate::limits::{MAX_IMPROVE_ROUNDS, MAX_SKILL_FILE_BYTES, MIN_HELD_OUT_CASES};
use crate::{Skill, SkillError, Triggers, front_matter};

#[derive(Deserialize, JsonSchema)]
struct Proposal {
    #[serde(default)]
    rationale: String,
    triggers: Triggers,
    #[serde(default)]
    instructions: String,
}

/// Scores from 0 to 1.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Comparison {
    pub cases: usize,
    pub current: f64,
    pub candidate: f64,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Candidate {
    pub id: String,
    pub rationale: String,
    /// On the held-out cases.
    pub triggers: Comparison,
    /// A gain here may be learnt by heart, but a loss is real.
    pub triggers_on_all_cases: Comparison,
    /// On the held-out cases.
    pub behavior: Option<Comparison>,
    /// Why the scores may say less than they seem to.
    pub warnings: Vec<String>,
    /// Stands for the `SKILL.md` that it was written from.
    pub(super) base: Option<String>,
    /// Stands for all that `behavior` rests on.
    pub(super) judged: String,
    /// Stands for the held-out trigger cases.
    held_out: String,
    /// Of its `SKILL.md`.
    #[serde(skip)]
    pub path: PathBuf,
    #[serde(skip)]
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Outcome {
    Worse,
    NoGain,
    /// Its triggers beat the skill's, but triggering always or never would do as well.
    Trivial,
    Better,
}

impl Comparison {
    pub fn is_worse(self) -> bool {
        self.candidate < self.current - 1e-9
    }

    pub fn is_better(self) -> bool {
        self.candidate > self.current + 1e-9
    }
}

impl Candidate {
    pub fn outcome(&self) -> Outcome {
        let mut scores = [self.triggers, self.triggers_on_all_cases].into_iter().chain(self.behavior);
        match () {
            () if scores.any(Comparison::is_worse) => Outcome::Worse,
            () if self.behavior.is_some_and(Comparison::is_better) => Outcome::Better,
            () if !self.triggers.is_better() => Outcome::NoGain,
            () if (Comparison { current: 0.5, ..self.triggers }).is_better() => Outcome::Better,
            () => Outcome::Trivial,
        }
    }
}

/// On the held-out cases, then on all.
pub(super) fn compare_triggers(
    current: &Skill,
    candidate: &Skill,
    cases: &Split<TriggerCase>,
) -> [Comparison; 2] {
    [&cases.held_out, &cases.all()].map(|cases| {
        let [current, candidate] =
            [current, candidate].map(|skill| trigger_score(&try_triggers(skill, cases)));
        Comparison { cases: cases.len(), current, candidate }
    })
}

impl Lab<'_> {
    /// Only what is measured may change: the triggers, and with `behavior` the instructions too.
    pub async fn improve(&self, client: &Client, behavior: bool) -> Result<Candidate, SkillError> {
        let (skill, cases) = (self.skill, self.split::<TriggerCase>()?);
        let behavior = behavior.then(|| self.split::<BehaviorCase>()).transpose()?;
        let (improved, rationale) =
            self.propose(client, &cases.training, behavior.as_ref().map(|cases| &cases.training[..])).await?;
        if (improved.text.len() + json!(rationale).to_string().len()) as u64 > MAX_SKILL_FILE_BYTES {
            let why = format!("the model's candidate is over {MAX_SKILL_FILE_BYTES} bytes, and was not kept");
            return Err(SkillError::Refused(why));
        }

        let [triggers, triggers_on_all_cases] = compare_triggers(skill, &improved, &cases);
        let mut candidate = Candidate {
            id: self.new_id(""),
            rationale,
            triggers,
            triggers_on_all_cases,
            base: Some(hash(&skill.text)),
            held_out: hash(&json!(cases.held_out).to_string()),
            ..Candidate::default()
        };
        if let Some(cases) = &behavior {
            let score = async |skill| {
                let results = try_behavior(client, Some(&self.guidance(skill)), &cases.held_out).await?;
                Ok::<_, SkillError>(behavior_score(&results))
            };
            candidate.judged = self.judged(&improved, cases);
            candidate.behavior = Some(Comparison {
                cases: cases.held_out.len(),
                current: score(skill).await?,
                candidate: score(&improved).await?,
            });
        }
        candidate.warnings = self.doubts(&candidate, &cases.held_out);
        self.store(&format!("candidates/{}/result.json", candidate.id), &candidate)?;
        let path = self.write(&format!("candidates/{}/SKILL.md", candidate.id), &improved.text)?;
        Ok(Candidate { path, text: improved.text, ..candidate })
    }

    /// The model's version of the skill, and its reasons.
    async fn propose(
        &self,
        client: &Client,
        triggers: &[TriggerCase],
        behavior: Option<&[BehaviorCase]>,
    ) -> Result<(Skill, String), SkillError> {
        let skill = self.skill;
        let mut material = format!(
            "The skill:\n{}\n\nHow its triggers do:\n{}",
            skill.text,
            json!(try_triggers(skill, triggers))
        );
        material += &match behavior {
            None => "\n\nChange only the triggers, and leave `instructions` empty.".to_owned(),
            Some(cases) => {
                let results = try_behavior(client, Some(&self.guidance(skill)), cases).await?;
                let shown: Vec<_> = cases
                    .iter()
                    .zip(results)
                    .map(|(case, result)| json!({ "task": case.prompt, "result": result }))
                    .collect();
                format!(
                    "{}\n\nWhat a model wrote with it, as judged:\n{}\n\nIn `instructions`, give all that follows the front matter, improved. Keep it short. The skill's other files stay as they are.",
                    self.references(skill).text,
                    json!(shown)
                )
            }
        };
        let lacks = |proposal: &Proposal| {
            (behavior.is_some() && proposal.instructions.trim().is_empty())
                .then(|| "`instructions` is empty".to_owned())
        };
        let mut proposal = ask(client, "improve", (include_str!("improve.md"), material), lacks).await?;
        // People call the skill by these, and the cases seldom cover them.
        if proposal.triggers.explicit.is_empty() {
            proposal.triggers.explicit.clone_from(&skill.triggers.explicit);
        }
        let instructions = if behavior.is_some() { &proposal.instructions } else { &skill.instructions };
        let improved = front_matter::rewritten(&skill.text, &proposal.triggers, instructions)
            .and_then(|text| skill.with_text(text))
            .map_err(|why| SkillError::Refused(format!("the candidate is not valid: {why}")))?;
        Ok((improved, proposal.rationale))
    }

    fn doubts(&self, candidate: &Candidate, held_out: &[TriggerCase]) -> Vec<String> {
        let few = |kind: &str, scores: Comparison| {
            (scores.cases < MIN_HELD_OUT_CASES).then(|| {
                format!("under {MIN_HELD_OUT_CASES} {kind} cases are held out, so a difference may be chance. Add more")
            })
        };
        let earlier = self.candidate_ids().into_iter().filter_map(|id| self.result(&id).ok().flatten());
        let rounds = 1 + earlier.filter(|other| other.held_out == candidate.held_out).count();
        let worn = (rounds > MAX_IMPROVE_ROUNDS).then(|| {
            format!("the same held-out cases have scored {rounds} candidates, so the best may only fit them. Add new cases")
        });
        let doubts = [
            one_sided("held-out case", &try_triggers(self.skill, held_out)),
            few("trigger", candidate.triggers),
            candidate.behavior.and_then(|scores| few("behaviour", scores)),
            candidate.behavior.and_then(|_| self.references_left_out()),
            worn,
        ];
        doubts.into_iter().flatten().collect()
    }

    pub(super) fn judged(&self, candidate: &Skill, cases: &Split<BehaviorCase>) -> String {
        hash(&json!([self.guidance(self.skill), self.guidance(candidate), cases.all()]).to_string())
    }

    /// `None` for an old version, or a candidate that a person wrote.
    pub(super) fn result(&self, id: &str) -> Result<Option<Candidate>, SkillError> {
        self.load(&format!("candidates/{id}/result.json"))
    }

    /// The oldest first.
    pub(super) fn candidate_ids(&self) -> Vec<String> {
        let folders = self.project.join(self.path("candidates")).read_dir().into_iter().flatten().flatten();
        let folders = folders.filter(|folder| folder.path().join("SKILL.md").exists());
        let mut ids: Vec<_> = folders.filter_map(|folder| folder.file_name().into_string().ok()).collect();
        ids.sort();
        ids
    }

    pub(super) fn new_id(&self, suffix: &str) -> String {
        let time = jiff::Timestamp::now().strftime("%Y%m%dT%H%M%SZ");
        let mut ids =
            (1..).map(|n| if n == 1 { format!("{time}{suffix}") } else { format!("{time}{suffix}-{n}") });
        ids.find(|id| !self.project.join(self.path(&format!("candidates/{id}"))).exists()).unwrap_or_default()
    }
}
