//! One pass over the DAG.
//!
//! A tool *settles* once its prerequisites have: it is written, its edges pass the rules and then the model.
//! It may get a *head start* while the model still checks its prerequisites. If that check changes one of them,
//! the tool is written again as it settles, so the result is the same as without a head start.

use std::collections::BTreeMap;
use std::sync::Mutex;

use frontagent_core::Error;
use frontagent_core::schedule;
use frontagent_llm::structured::{normalised, parse_value};
use frontagent_mcp_kit::locked;
use serde_json::Value;

use super::Evaluation;
use crate::ask::Answer;
use crate::work::Game;
use crate::{Checker, EDGES, Fault, News, Omission, Pack, Phase, Tool};

#[derive(Clone, Copy, PartialEq)]
enum Step {
    HeadStart(Tool),
    Settle(Tool),
    Contract(Phase),
    /// The evaluator's head start.
    Evaluate,
}

pub(super) struct Round<'a> {
    game: &'a Game,
    is_evaluated: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// For each tool that has been asked.
    requests: BTreeMap<Tool, usize>,
    /// What the model still holds against a tool that has no repairs left.
    doubts: Vec<Fault>,
    /// Of the design as it now is.
    verdict: Option<Result<Evaluation, String>>,
    changes: usize,
    failures: Vec<Fault>,
    /// Why the model gave a tool no reply, which is no fault of the design.
    outage: Option<String>,
    /// What ends the whole pipeline.
    fatal: Option<Error>,
}

impl Step {
    fn prerequisites(self) -> Vec<Self> {
        let two_back = |tool: Tool| tool.prerequisites().flat_map(Tool::prerequisites).map(Self::Settle);
        match self {
            Self::HeadStart(tool) => {
                tool.prerequisites().map(Self::HeadStart).chain(two_back(tool)).collect()
            }
            Self::Settle(tool) => {
                let contracts =
                    Phase::ALL.into_iter().filter(|phase| *phase < tool.phase()).map(Self::Contract);
                tool.prerequisites()
                    .map(Self::Settle)
                    .chain(contracts)
                    .chain([Self::HeadStart(tool)])
                    .collect()
            }
            Self::Contract(phase) => phase.tools().map(Self::Settle).collect(),
            Self::Evaluate => Tool::ALL
                .into_iter()
                .flat_map(|tool| {
                    Self::HeadStart(tool).prerequisites().into_iter().chain([Self::HeadStart(tool)])
                })
                .collect(),
        }
    }
}

impl Pack {
    fn must_run(&self, tool: Tool) -> bool {
        self.meta.unfinished.contains_key(&tool)
            || self.outputs.get(tool).is_none()
            || !self.outputs.faults_of(tool).is_empty()
    }
}

impl<'a> Round<'a> {
    pub(super) fn new(game: &'a Game, is_evaluated: bool) -> Self {
        Self { game, is_evaluated, state: Mutex::default() }
    }

    /// Returns why tools have failed, or else what the rules find in the whole graph.
    pub(super) async fn run(&self) -> Result<Vec<Fault>, Error> {
        let steps = [
            &Tool::ALL.map(Step::HeadStart)[..],
            &Tool::ALL.map(Step::Settle),
            &Phase::ALL.map(Step::Contract),
            &[Step::Evaluate],
        ]
        .concat();
        let indices =
            |wanted: Vec<Step>| (0..steps.len()).filter(|at| wanted.contains(&steps[*at])).collect();
        let prerequisites: Vec<_> = steps.iter().map(|step| indices(step.prerequisites())).collect();
        let outcomes = schedule::run(&prerequisites, |at| self.take(steps[at])).await;
        let mut state = locked(&self.state);
        state.fatal.take().map_or(Ok(()), Err)?;
        let unmet = steps.iter().zip(&outcomes).find_map(|pair| match pair {
            (Step::Contract(phase), None | Some(Err(()))) => Some(*phase),
            _ => None,
        });
        let Some(phase) = unmet else { return Ok(self.game.pack().outputs.faults()) };
        if !state.failures.is_empty() {
            self.game.tell(News::PhaseEnded { phase, holds: false })?;
        }
        Ok(std::mem::take(&mut state.failures))
    }

    /// Returns why the model gave one of the tools no reply, if that happened.
    pub(super) fn outage(&self) -> Option<String> {
        locked(&self.state).outage.clone()
    }

    /// `None` if none is due, or the model gave none.
    pub(super) async fn evaluation(&self) -> Result<Option<Evaluation>, Error> {
        if !self.is_evaluation_due() {
            return Ok(None);
        }
        let (verdict, doubts) = {
            let mut state = locked(&self.state);
            (state.verdict.take(), std::mem::take(&mut state.doubts))
        };
        let verdict = match verdict.filter(|_| doubts.is_empty()) {
            Some(verdict) => verdict,
            None => self.game.evaluate(&doubts).await?,
        };
        match verdict {
            Ok(evaluation) => self.game.tell(News::Evaluated(evaluation.clone())).map(|()| Some(evaluation)),
            Err(why) => self
                .game
                .not_checked(
                    Omission::Evaluation,
                    format!("the design was checked by rules alone, and has no score: {why}"),
                )
                .map(|()| None),
        }
    }

    fn is_evaluation_due(&self) -> bool {
        self.is_evaluated && self.game.pack().meta.evaluation.is_none()
    }

    /// An error blocks only the steps that wait for this one.
    async fn take(&self, step: Step) -> Result<(), ()> {
        if locked(&self.state).fatal.is_some() {
            return Err(());
        }
        let outcome = match step {
            Step::HeadStart(tool) if self.may_start_early(tool.prerequisites()) => self.write(tool).await,
            Step::Evaluate if self.may_start_early(Tool::ALL) && self.is_evaluation_due() => {
                self.evaluate_early().await
            }
            Step::HeadStart(_) | Step::Evaluate => Ok(true),
            Step::Settle(tool) => self.settle(tool).await,
            Step::Contract(phase) => self.check_contract(phase),
        };
        let has_held = outcome.unwrap_or_else(|error| {
            locked(&self.state).fatal.get_or_insert(error);
            false
        });
        has_held.then_some(()).ok_or(())
    }

    /// A model that takes one request at a time would gain nothing.
    fn may_start_early(&self, prerequisites: impl IntoIterator<Item = Tool>) -> bool {
        let pack = self.game.pack();
        self.game.options.jobs > 1 && !prerequisites.into_iter().any(|tool| pack.must_run(tool))
    }

    async fn evaluate_early(&self) -> Result<bool, Error> {
        let before = locked(&self.state).changes;
        let verdict = self.game.evaluate(&[]).await?;
        let mut state = locked(&self.state);
        state.verdict = (state.changes == before).then_some(verdict);
        Ok(true)
    }

    fn check_contract(&self, phase: Phase) -> Result<bool, Error> {
        let faults: Vec<_> =
            phase.tools().flat_map(|tool| self.game.pack().outputs.faults_of(tool)).collect();
        let (holds, mut state) = (faults.is_empty(), locked(&self.state));
        state.failures.extend(faults);
        if holds && phase.tools().any(|tool| state.requests.contains_key(&tool)) {
            self.game.tell(News::PhaseEnded { phase, holds })?;
        }
        Ok(holds)
    }

    /// The rules are hard, and the model's objections count only while repairs are left.
    async fn settle(&self, tool: Tool) -> Result<bool, Error> {
        loop {
            if !self.write(tool).await? {
                return Ok(false);
            }
            let is_owed = locked(&self.game.owed_checks).remove(&tool);
            if self.requests_of(tool) == 0 && !is_owed {
                return Ok(true);
            }
            let faults = self.game.check_by_model(tool).await?;
            if faults.is_empty() || self.requests_of(tool) > self.game.settings.local_repairs {
                locked(&self.state).doubts.extend(faults);
                return self.game.tell(News::ToolFinished { tool, error: None }).map(|()| true);
            }
            self.game.send_back(&faults)?;
        }
    }

    fn requests_of(&self, tool: Tool) -> usize {
        locked(&self.state).requests.get(&tool).copied().unwrap_or(0)
    }

    /// Has the tool written until the rules hold. Returns false if it has failed.
    async fn write(&self, tool: Tool) -> Result<bool, Error> {
        let (game, limit, mut unread) = (self.game, self.game.settings.local_repairs, None);
        let mut is_stale = game.pack().meta.unfinished.contains_key(&tool);
        while game.pack().must_run(tool) {
            let repair = self.requests_of(tool);
            // A new input earns one more request, even at the limit.
            if repair > limit && !std::mem::take(&mut is_stale) {
                let mut faults = game.pack().outputs.faults_of(tool);
                faults.extend(unread.map(|(fault, _)| fault));
                return if faults.is_empty() { Ok(true) } else { self.fail(tool, faults) };
            }
            is_stale = false;
            locked(&self.state).requests.insert(tool, repair + 1);
            game.tell(News::ToolAsked { tool, repair: repair.min(limit), limit })?;
            let faults = match self.ask_for(tool, repair, &mut unread).await? {
                Ok(faults) => faults,
                Err(why) => {
                    game.tell(News::ToolFinished { tool, error: Some(why.clone()) })?;
                    locked(&self.state).outage = Some(why);
                    return Ok(false);
                }
            };
            game.tell(News::EdgesChecked { tool, by: Checker::Rules, faults })?;
        }
        Ok(true)
    }

    /// Returns the faults of its reply. `unread` is the last reply, if it could not be read, and why.
    async fn ask_for(
        &self,
        tool: Tool,
        attempt: usize,
        unread: &mut Option<(Fault, String)>,
    ) -> Answer<Vec<Fault>> {
        let (game, schema) = (self.game, tool.strict_schema());
        let (mut request, notes) = {
            let pack = game.pack();
            (pack.request_for(tool, unread.as_ref()), pack.meta.unfinished.get(&tool).map(Vec::len))
        };
        (request.schema, request.thinking) =
            (Some(schema.clone()), game.settings.thinking.of(request.purpose, Some(tool)));
        let reply = match game.ask(request, attempt).await? {
            Ok(reply) => reply,
            Err(why) => return Ok(Err(why)),
        };
        let output = parse_value(&reply).map(|output| normalised(output, &schema));
        *unread = match game.edit(|pack| output.and_then(|output| pack.accept(tool, output, notes)))? {
            Ok(has_changed) => {
                let mut state = locked(&self.state);
                state.changes += usize::from(has_changed);
                state.verdict.take_if(|_| has_changed);
                None
            }
            Err(why) => {
                let problem = format!("the reply can't be read: {why}");
                Some((
                    Fault::of(
                        tool,
                        Checker::Rules,
                        problem,
                        "reply with one whole JSON object that fits the schema",
                    ),
                    reply,
                ))
            }
        };
        Ok(Ok(unread
            .as_ref()
            .map_or_else(|| game.pack().outputs.faults_of(tool), |(fault, _)| vec![fault.clone()])))
    }

    fn fail(&self, tool: Tool, faults: Vec<Fault>) -> Result<bool, Error> {
        self.game
            .tell(News::ToolFinished { tool, error: faults.first().map(|fault| fault.problem.clone()) })?;
        locked(&self.state).failures.extend(faults);
        Ok(false)
    }
}

impl Pack {
    /// Returns whether it differs from the last. `notes` is how much of its checklist the model has seen.
    fn accept(&mut self, tool: Tool, output: Value, notes: Option<usize>) -> Result<bool, String> {
        let before = self.outputs.get(tool);
        self.outputs.set(tool, output)?;
        let unfinished = &mut self.meta.unfinished;
        let unseen = unfinished.remove(&tool).unwrap_or_default().split_off(notes.unwrap_or(0));
        unfinished.extend((!unseen.is_empty()).then_some((tool, unseen)));
        let has_changed = self.outputs.get(tool) != before;
        if has_changed && EDGES.iter().any(|edge| edge.to == tool && edge.needs_model()) {
            self.meta.unchecked.insert(tool);
        }
        for edge in EDGES
            .iter()
            .filter(|edge| has_changed && before.is_some() && edge.from == tool && edge.carries_meaning)
        {
            let suggestion = "follow that change where it matters here".to_owned();
            let note = edge.fault(Checker::Change, format!("{tool} has changed"), Vec::new(), suggestion);
            unfinished.entry(edge.to).or_default().push(note);
        }
        Ok(has_changed)
    }
}
