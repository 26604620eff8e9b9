//! The two files of cases, and scoring the triggers.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{EvalKind, Lab, versioned};
use crate::limits::MAX_EVAL_CASES;
use crate::{Skill, SkillError};

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Evals<Case> {
    pub(super) cases: Vec<Case>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct TriggerCase {
    pub(super) id: String,
    pub(super) prompt: String,
    pub(super) expected: Expected,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Expected {
    Trigger,
    #[serde(alias = "no-trigger")]
    NoTrigger,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct BehaviorCase {
    pub(super) id: String,
    pub(super) prompt: String,
    pub(super) checks: Vec<BehaviorCheck>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct BehaviorCheck {
    pub(super) id: String,
    pub(super) question: String,
    pub(super) pass_criteria: String,
    pub(super) fail_criteria: String,
    #[serde(default = "one")]
    pub(super) weight: f64,
}

fn one() -> f64 {
    1.0
}

pub(super) trait Case: DeserializeOwned + Serialize + JsonSchema + Clone {
    const KIND: EvalKind;
    fn id(&self) -> &str;
    fn prompt(&self) -> &str;
    /// Each group is split evenly between training and held-out cases.
    fn group(&self) -> usize;
    fn fault(&self) -> Option<&'static str>;

    /// The prompt with no letter case, spaces or punctuation, but for the signs that tell `$c` and `C++` from `C`.
    fn wording(&self) -> String {
        self.prompt().to_lowercase().chars().filter(|c| c.is_alphanumeric() || "$/+#".contains(*c)).collect()
    }
}

impl Case for TriggerCase {
    const KIND: EvalKind = EvalKind::Trigger;

    fn id(&self) -> &str {
        &self.id
    }

    fn prompt(&self) -> &str {
        &self.prompt
    }

    fn group(&self) -> usize {
        self.expected as usize
    }

    fn fault(&self) -> Option<&'static str> {
        None
    }
}

impl Case for BehaviorCase {
    const KIND: EvalKind = EvalKind::Behavior;

    fn id(&self) -> &str {
        &self.id
    }

    fn prompt(&self) -> &str {
        &self.prompt
    }

    fn group(&self) -> usize {
        0
    }

    fn fault(&self) -> Option<&'static str> {
        match self.checks.iter().map(|check| &check.id).collect::<HashSet<_>>().len() {
            0 => Some("has no checks"),
            ids if ids < self.checks.len() => Some("has two checks with one id"),
            _ => self
                .checks
                .iter()
                .any(|check| check.weight <= 0.0)
                .then_some("has a weight that is not above 0"),
        }
    }
}

impl<C: Case> Evals<C> {
    pub(super) fn fault(&self) -> Option<String> {
        if !(1..=MAX_EVAL_CASES).contains(&self.cases.len()) {
            return Some(format!("it has {} cases, and must have 1 to {MAX_EVAL_CASES}", self.cases.len()));
        }
        let (mut ids, mut wordings) = (HashSet::new(), HashMap::new());
        self.cases.iter().find_map(|case| {
            let twin = *wordings.entry(case.wording()).or_insert(case);
            if twin.group() != case.group() {
                return Some(format!(
                    "the cases `{}` and `{}` have the same prompt, and expect opposite things. Remove one",
                    twin.id(),
                    case.id()
                ));
            }
            let fault = match () {
                () if !ids.insert(case.id()) => "is there twice",
                () if case.prompt().trim().is_empty() => "has no prompt",
                () => case.fault()?,
            };
            Some(format!("the case `{}` {fault}", case.id()))
        })
    }
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TriggerResult {
    pub id: String,
    pub prompt: String,
    pub expected: Expected,
    /// The phrase that triggered the skill.
    pub triggered_by: Option<String>,
    pub passed: bool,
}

/// The mean of the shares that pass among the cases of each kind, so that neither "always" nor "never" scores well.
pub fn trigger_score(results: &[TriggerResult]) -> f64 {
    let share = |expected| {
        let own: Vec<_> = results.iter().filter(|result| result.expected == expected).collect();
        (!own.is_empty()).then(|| own.iter().filter(|result| result.passed).count() as f64 / own.len() as f64)
    };
    let shares: Vec<_> = [Expected::Trigger, Expected::NoTrigger].into_iter().filter_map(share).collect();
    shares.iter().sum::<f64>() / shares.len().max(1) as f64
}

/// A warning, if `results` are all of one kind. `what` names them.
pub fn one_sided(what: &str, results: &[TriggerResult]) -> Option<String> {
    let lacks = |expected| results.iter().all(|result| result.expected != expected);
    let (kind, cheat) = match () {
        () if lacks(Expected::NoTrigger) => ("no_trigger", "always"),
        () if lacks(Expected::Trigger) => ("trigger", "never"),
        () => return None,
    };
    Some(format!(
        "no {what} expects `{kind}`, so a skill that {cheat} triggers scores 100%. Add some that do"
    ))
}

pub(super) fn try_triggers(skill: &Skill, cases: &[TriggerCase]) -> Vec<TriggerResult> {
    let result = |TriggerCase { id, prompt, expected }| {
        let triggered_by = skill.triggered_by(&prompt);
        TriggerResult {
            passed: triggered_by.is_some() == (expected == Expected::Trigger),
            id,
            prompt,
            expected,
            triggered_by,
        }
    };
    cases.iter().cloned().map(result).collect()
}

impl Lab<'_> {
    /// On every case, held out or not.
    pub fn benchmark_triggers(&self) -> Result<Vec<TriggerResult>, SkillError> {
        Ok(try_triggers(self.skill, &self.cases()?))
    }

    /// The lab's, or else those that came with the skill.
    pub(super) fn cases<C: Case>(&self) -> Result<Vec<C>, SkillError> {
        let (file, name) = (C::KIND.file(), &self.skill.name);
        let missing = || {
            SkillError::Input(format!(
                "{name} has no {file}. `frontagent skill {} {name}` starts one",
                C::KIND.command()
            ))
        };
        let text = match self.text(file)? {
            Some(text) => text,
            None => self.shipped(C::KIND)?.ok_or_else(missing)?,
        };
        let shown = self.cases_file(C::KIND);
        let evals: Evals<C> = versioned(&text, &shown, &format!("Write it as {}", C::KIND.shape()))?;
        evals
            .fault()
            .map_or(Ok(evals.cases), |fault| Err(SkillError::Input(format!("{shown} is not valid: {fault}"))))
    }

    /// Where the cases in use are.
    pub fn cases_file(&self, kind: EvalKind) -> String {
        let own = self.path(kind.file());
        if self.project.join(&own).exists() { own.display().to_string() } else { self.shipped_file(kind) }
    }

    fn shipped_file(&self, kind: EvalKind) -> String {
        let file = format!("evals/{}", kind.file());
        match self.skill.path().map(|path| path.with_file_name(&file)) {
            Some(path) => path.strip_prefix(self.project).unwrap_or(&path).display().to_string(),
            None => format!("{file} of the built-in {}", self.skill.name),
        }
    }

    pub(super) fn shipped(&self, kind: EvalKind) -> Result<Option<String>, SkillError> {
        let text = self.skill.try_read(&format!("evals/{}", kind.file())).transpose();
        text.map_err(|why| SkillError::Input(format!("can't read {}: {why}", self.shipped_file(kind))))
    }
}
