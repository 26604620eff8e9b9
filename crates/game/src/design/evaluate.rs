//! A model's word on one tool's edges, and on the whole design.

use std::fmt;

use frontagent_core::Error;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::prompt::{ENGINE, checklist};
use crate::ask::{Answer, request};
use crate::work::Game;
use crate::{Checker, EDGES, Fault, News, Omission, Tool};

#[derive(Deserialize, JsonSchema)]
struct Objections {
    faults: Vec<Objection>,
}

#[derive(Deserialize, JsonSchema)]
struct Objection {
    /// The input that the output contradicts
    input: Tool,
    problem: String,
    /// The ids that the mended output must hold
    #[serde(default)]
    identifiers: Vec<String>,
    suggestion: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Evaluation {
    pub reason: String,
    pub scores: Scores,
    pub decision: Decision,
    #[serde(default)]
    revisions: Vec<Revision>,
}

/// From 1 to 10
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Scores {
    pub fun: u8,
    pub clarity: u8,
    pub balance: u8,
    pub coherence: u8,
    /// To the brief and the player
    pub fit: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    #[serde(alias = "Reject")]
    Reject,
    #[serde(alias = "Revise")]
    Revise,
    #[serde(alias = "Test")]
    Test,
    #[serde(alias = "Prioritize")]
    Prioritize,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
struct Revision {
    tool: Tool,
    problem: String,
    suggestion: String,
}

impl Scores {
    pub fn named(self) -> [(&'static str, u8); 5] {
        [
            ("fun", self.fun),
            ("clarity", self.clarity),
            ("balance", self.balance),
            ("coherence", self.coherence),
            ("fit", self.fit),
        ]
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.named().map(|(name, score)| format!("{name} {score}")).join(", "))
    }
}

impl Evaluation {
    /// What must run again. A rejected design starts over from its gameplay.
    pub(super) fn faults(&self) -> Vec<Fault> {
        let revisions = self
            .revisions
            .iter()
            .map(|it| Fault::of(it.tool, Checker::Evaluator, &it.problem, &it.suggestion));
        let anew = Fault::of(
            Tool::Gameplay,
            Checker::Evaluator,
            &self.reason,
            "the design was rejected: find another core loop for the brief",
        );
        match self.decision {
            Decision::Reject => [anew].into_iter().chain(revisions).collect(),
            Decision::Revise => revisions.collect(),
            Decision::Test | Decision::Prioritize => Vec::new(),
        }
    }

    fn objection(&self) -> Option<&'static str> {
        if self.scores.named().iter().any(|(_, score)| !(1..=10).contains(score)) {
            return Some("each score must be from 1 to 10");
        }
        (self.decision == Decision::Revise && self.revisions.is_empty())
            .then_some("to revise, list the revisions")
    }
}

impl Game {
    /// Finds nothing, and says so, if the model gives no verdict.
    pub(super) async fn check_by_model(&self, tool: Tool) -> Result<Vec<Fault>, Error> {
        let edges: Vec<_> = EDGES.iter().filter(|edge| edge.to == tool && edge.needs_model()).collect();
        if edges.is_empty() {
            return Ok(Vec::new());
        }
        let conditions: String =
            edges.iter().map(|edge| format!("\n- {}: {}", edge.from, edge.condition)).collect();
        let prompt = format!(
            "{}\n\nCheck {tool} against each input:{conditions}",
            self.pack().shown(edges.iter().map(|edge| edge.from).chain([tool]))
        );
        let request = request(
            "consistency",
            Some(tool.to_string()),
            &[ENGINE, include_str!("consistency.md")].join("\n"),
            prompt,
        );
        let objections = match self.ask_verdict(request, |_: &Objections| None).await? {
            Ok(objections) => objections.faults,
            Err(why) => {
                return self
                    .not_checked(Omission::Consistency, format!("{tool} was checked by rules alone: {why}"))
                    .map(|()| Vec::new());
            }
        };
        self.edit(|pack| pack.meta.unchecked.remove(&tool))?;
        let on_edge = |Objection { input, problem, identifiers, suggestion }| {
            Some(edges.iter().find(|edge| edge.from == input)?.fault(
                Checker::Model,
                problem,
                identifiers,
                suggestion,
            ))
        };
        let faults: Vec<_> = objections.into_iter().filter_map(on_edge).collect();
        self.tell(News::EdgesChecked { tool, by: Checker::Model, faults: faults.clone() })?;
        Ok(faults)
    }

    pub(super) async fn evaluate(&self, doubts: &[Fault]) -> Answer<Evaluation> {
        let mut prompt = self.pack().shown(Tool::ALL);
        if !doubts.is_empty() {
            prompt +=
                &format!("\n\nA check raised these doubts, which were not settled:\n{}", checklist(doubts));
        }
        let request = request("evaluate", None, &[ENGINE, include_str!("evaluate.md")].join("\n"), prompt);
        self.ask_verdict(request, Evaluation::objection).await
    }
}
