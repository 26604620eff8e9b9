//! Whether a skill's instructions change what a model writes.

use frontagent_llm::{Client, Message, Request};
use futures::{StreamExt, TryStreamExt, stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Lab;
use super::ask::ask;
use super::evals::BehaviorCase;
use crate::SkillError;
use crate::limits::LAB_JOBS;

const ROLE: &str = "You are a front-end engineer. Do what is asked, briefly.";

#[derive(Debug, Serialize)]
pub struct BehaviorResult {
    pub id: String,
    pub reply: String,
    pub checks: Vec<CheckVerdict>,
}

#[derive(Debug, Serialize)]
pub struct CheckVerdict {
    pub id: String,
    pub question: String,
    pub weight: f64,
    pub passed: bool,
    pub reason: String,
}

#[derive(Deserialize, JsonSchema)]
struct Judgement {
    verdicts: Vec<Verdict>,
}

/// The reason comes first, so that the verdict follows from it.
#[derive(Deserialize, JsonSchema)]
struct Verdict {
    id: String,
    #[serde(default)]
    reason: String,
    passed: bool,
}

/// The share of all the checks' weight that passed.
pub fn behavior_score(results: &[BehaviorResult]) -> f64 {
    let checks = || results.iter().flat_map(|result| &result.checks);
    let passed = checks().filter(|check| check.passed).fold(0.0, |sum, check| sum + check.weight);
    passed / checks().map(|check| check.weight).sum::<f64>()
}

impl Lab<'_> {
    /// On every case: with the skill, then without it.
    pub async fn benchmark_behavior(&self, client: &Client) -> Result<[Vec<BehaviorResult>; 2], SkillError> {
        let (cases, guidance) = (self.cases()?, self.guidance(self.skill));
        Ok([try_behavior(client, Some(&guidance), &cases).await?, try_behavior(client, None, &cases).await?])
    }
}

pub(super) async fn try_behavior(
    client: &Client,
    guidance: Option<&str>,
    cases: &[BehaviorCase],
) -> Result<Vec<BehaviorResult>, SkillError> {
    stream::iter(cases).map(|case| try_case(client, guidance, case)).buffered(LAB_JOBS).try_collect().await
}

/// The writer never sees the checks, and the judge never learns which skill the writer had.
async fn try_case(
    client: &Client,
    guidance: Option<&str>,
    case: &BehaviorCase,
) -> Result<BehaviorResult, SkillError> {
    let system =
        guidance.map_or(ROLE.to_owned(), |guidance| format!("{ROLE}\n\nFollow this skill:\n{guidance}"));
    let messages = vec![Message::System(system), Message::User(case.prompt.clone())];
    let request = Request { purpose: "code", step: Some(case.id.clone()), messages, ..Request::default() };
    let reply = client.chat(&request, |_| {}).await?;
    if reply.cut_off {
        return Err(SkillError::Refused(format!(
            "the reply to the case `{}` was cut off, so it can't be judged. Raise --max-tokens",
            case.id
        )));
    }

    let material =
        format!("{:#}", json!({ "task": case.prompt, "reply": reply.text, "checks": case.checks }));
    let unjudged = |judgement: &Judgement| {
        let lacks_one =
            |id: &&String| judgement.verdicts.iter().filter(|verdict| verdict.id == **id).count() != 1;
        case.checks
            .iter()
            .map(|check| &check.id)
            .find(lacks_one)
            .map(|id| format!("the check `{id}` needs exactly one verdict"))
    };
    let Judgement { verdicts } = ask(client, "judge", (include_str!("judge.md"), material), unjudged).await?;
    let checks = verdicts.into_iter().filter_map(|Verdict { id, reason, passed }| {
        let check = case.checks.iter().find(|check| check.id == id)?;
        Some(CheckVerdict { id, question: check.question.clone(), weight: check.weight, passed, reason })
    });
    Ok(BehaviorResult { id: case.id.clone(), checks: checks.collect(), reply: reply.text })
}
