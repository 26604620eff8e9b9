//! Core's events, as the cards of Bob, Alex and QA.

use std::sync::{Arc, Mutex};

use frontagent_core::{Check, CheckOutcome, CheckResult, Event, Plan, RunReport};
use frontagent_mcp_kit::locked;
use frontagent_text::shorten;

use super::order::{Brief, Crew};
use super::outline::tree_of;
use super::timeline::{Timeline, close};
use crate::error::{Code, Refusal};
use crate::limits::{MAX_NAME_CHARS, MAX_PROBLEM_BYTES};
use crate::text::one_line;
use crate::types::{Card, CardBody, CardStatus, Fix, Progress, Speaker, Trial, Tried, Verdict, WorkStep};

pub(super) struct Narrator {
    timeline: Arc<Timeline>,
    model: String,
    lane: Option<u8>,
    features: Vec<String>,
    state: Mutex<State>,
}

struct State {
    /// The position of the running card, and whose it is.
    current: (i64, Speaker),
    /// The latest that lists steps.
    work: i64,
    is_fixing: bool,
    report: Option<RunReport>,
    summary: String,
}

impl Narrator {
    pub(super) fn new(timeline: Arc<Timeline>, brief: &Brief, model: &str, lane: Option<u8>) -> Self {
        let first = match brief.crew {
            Crew::Planner(speaker) => speaker,
            Crew::Solo => Speaker::Alex,
            Crew::Relay => Speaker::Emma,
        };
        let position = timeline.add(Card { lane, ..Card::begun(first, model) });
        let summary = one_line(&brief.task, MAX_NAME_CHARS);
        let state =
            State { current: (position, first), work: position, is_fixing: false, report: None, summary }
                .into();
        Self { timeline, model: model.to_owned(), lane, features: brief.features.clone(), state }
    }

    pub(super) fn hear(&self, event: &Event) {
        match event {
            Event::PlanReady { plan, .. } => self.plan_ready(plan),
            Event::RoleStarted { role, .. } => self.begin_work(
                serde_json::from_value(role.as_str().into()).unwrap_or(Speaker::Alex),
                Vec::new(),
            ),
            Event::RoleFinished { role, text, .. } if !text.is_empty() => {
                let mut state = locked(&self.state);
                self.timeline.edit(state.work, |card| card.text.clone_from(text));
                if role == "alex" {
                    state.summary = one_line(text, MAX_NAME_CHARS);
                }
            }
            Event::StepStarted { step_id, action, target, .. } => {
                let is_known = self.step(step_id, |step| step.progress = Progress::Running);
                if !is_known && !locked(&self.state).is_fixing {
                    self.steps(|steps| steps.push(work_step(step_id, action, target, Progress::Running)));
                }
            }
            Event::ModelProgress { step_id: Some(id), bytes, .. } => {
                self.step(id, |step| step.bytes = *bytes);
            }
            Event::FileRefused { step_id, reasons, diagnostics, .. } => {
                let notes = diagnostics.iter().map(|found| &found.message).chain(reasons).take(3);
                self.step(step_id, |step| step.notes.extend(notes.map(|note| briefly(note))));
            }
            Event::StepFinished { step_id, error, .. } => {
                self.step(step_id, |step| {
                    step.progress = if error.is_some() { Progress::Failed } else { Progress::Passed };
                    step.notes.extend(error.as_deref().filter(|_| step.notes.is_empty()).map(briefly));
                });
            }
            Event::CheckStarted { check, baseline: false, .. } => self.trial(|trial| {
                if *check == Check::Guard {
                    (trial.checks, trial.features) = (Vec::new(), self.untried());
                }
                trial.checks.push(Tried {
                    name: name_of(*check),
                    progress: Progress::Running,
                    detail: String::new(),
                });
            }),
            Event::CheckFinished { result, baseline: false, .. } => {
                self.trial(|trial| finish_check(trial, result))
            }
            Event::FeatureTried { feature, error, .. } => self.trial(|trial| {
                // It is tried at two widths, and must hold at both.
                for tried in trial
                    .features
                    .iter_mut()
                    .filter(|tried| tried.name == *feature && tried.progress != Progress::Failed)
                {
                    tried.progress = if error.is_some() { Progress::Failed } else { Progress::Passed };
                    tried.detail = error.as_deref().map(briefly).unwrap_or_default();
                }
            }),
            Event::HealStarted { problems, .. } => {
                locked(&self.state).is_fixing = true;
                let problem = problems.first().map(|first| briefly(&first.message)).unwrap_or_default();
                self.trial(|trial| trial.fixes.push(Fix { problem, summary: String::new() }));
            }
            Event::RunFinished(report) => locked(&self.state).report = Some(*report.clone()),
            _ => {}
        }
    }

    /// A run that meets a wrong setting, such as a refused key, returns only the error, and has one all the same.
    pub(super) fn report(&self) -> Option<RunReport> {
        locked(&self.state).report.take()
    }

    pub(super) fn summary(&self) -> String {
        locked(&self.state).summary.clone()
    }

    pub(super) fn has_untried_features(&self) -> bool {
        self.features_now().iter().any(|tried| tried.progress == Progress::Pending)
    }

    pub(super) fn unproven_features(&self) -> Vec<String> {
        self.features_now()
            .into_iter()
            .filter(|tried| tried.progress != Progress::Passed)
            .map(|tried| tried.name)
            .collect()
    }

    pub(super) fn answer(&self, text: Option<String>, problem: Option<Refusal>) {
        self.current(|card| match text {
            Some(text) => (card.text, card.status) = (text, CardStatus::Done),
            None if problem.is_some() => close(card, problem),
            None => {}
        });
    }

    pub(super) fn conclude(&self, verdict: Verdict, version: Option<i64>, problem: Option<Refusal>) {
        self.current(|card| {
            if let CardBody::Trial(trial) = &mut card.body {
                (trial.verdict, trial.version) = (Some(verdict), version);
            }
            match verdict {
                // The job knows why it was stopped.
                Verdict::Unfinished if problem.is_none() => {}
                Verdict::Unfinished => close(card, problem),
                // The card itself says what fails.
                _ => {
                    (card.status, card.problem) =
                        (CardStatus::Done, problem.filter(|problem| problem.code == Code::TokenLimit))
                }
            }
        });
    }

    fn plan_ready(&self, plan: &Plan) {
        let summary = one_line(&plan.summary, MAX_NAME_CHARS);
        if locked(&self.state).is_fixing {
            return self.trial(|trial| {
                trial.fixes.last_mut().into_iter().for_each(|fix| fix.summary.clone_from(&summary))
            });
        }
        if plan.steps.is_empty() {
            return;
        }
        self.current(|card| {
            card.text.clone_from(&summary);
            if card.speaker == Speaker::Bob {
                card.body = CardBody::Tree { nodes: tree_of(plan) };
            }
        });
        locked(&self.state).summary = summary;
        let pending = |step: &frontagent_core::Step| {
            work_step(
                step.step_id.as_deref().unwrap_or_default(),
                &step.action,
                step.target(),
                Progress::Pending,
            )
        };
        self.begin_work(Speaker::Alex, plan.steps.iter().map(pending).collect());
    }

    fn begin_work(&self, speaker: Speaker, steps: Vec<WorkStep>) {
        let position = self.turn_to(speaker);
        locked(&self.state).work = position;
        self.current(|card| card.body = CardBody::Work { steps });
    }

    /// Ends the running card, unless it is this speaker's.
    fn turn_to(&self, speaker: Speaker) -> i64 {
        let current = &mut locked(&self.state).current;
        if current.1 != speaker {
            self.timeline.edit(current.0, |card| card.status = CardStatus::Done);
            *current =
                (self.timeline.add(Card { lane: self.lane, ..Card::begun(speaker, &self.model) }), speaker);
        }
        current.0
    }

    fn current<T>(&self, change: impl FnOnce(&mut Card) -> T) -> Option<T> {
        self.timeline.edit(locked(&self.state).current.0, change)
    }

    fn steps<T>(&self, change: impl FnOnce(&mut Vec<WorkStep>) -> T) -> Option<T> {
        let in_card = |card: &mut Card| {
            if let CardBody::Work { steps } = &mut card.body { Some(change(steps)) } else { None }
        };
        self.timeline.edit(locked(&self.state).work, in_card).flatten()
    }

    /// Returns whether there is such a step.
    fn step(&self, id: &str, change: impl FnOnce(&mut WorkStep)) -> bool {
        self.steps(|steps| steps.iter_mut().find(|step| step.id == id).map(change)).flatten().is_some()
    }

    fn trial(&self, change: impl FnOnce(&mut Trial)) {
        self.timeline.edit(self.turn_to(Speaker::Qa), |card| {
            let mut trial = match &mut card.body {
                CardBody::Trial(trial) => std::mem::take(trial),
                _ => Trial { features: self.untried(), ..Trial::default() },
            };
            change(&mut trial);
            card.body = CardBody::Trial(trial);
        });
    }

    fn features_now(&self) -> Vec<Tried> {
        let tried = self.current(|card| {
            if let CardBody::Trial(trial) = &card.body { Some(trial.features.clone()) } else { None }
        });
        tried.flatten().unwrap_or_else(|| self.untried())
    }

    fn untried(&self) -> Vec<Tried> {
        self.features
            .iter()
            .map(|name| Tried { name: name.clone(), progress: Progress::Pending, detail: String::new() })
            .collect()
    }
}

fn work_step(id: &str, action: &str, target: &str, progress: Progress) -> WorkStep {
    let (id, action, target) = (id.to_owned(), action.to_owned(), one_line(target, MAX_NAME_CHARS));
    WorkStep { id, action, target, progress, bytes: 0, notes: Vec::new() }
}

/// A check that doesn't apply is not shown.
fn finish_check(trial: &mut Trial, result: &CheckResult) {
    let name = name_of(result.check);
    trial.checks.retain(|tried| tried.name != name);
    let (progress, detail) = match result.outcome {
        CheckOutcome::Skipped => return,
        CheckOutcome::Passed => (Progress::Passed, String::new()),
        CheckOutcome::Unavailable => (Progress::Unavailable, briefly(&result.detail)),
        _ => (Progress::Failed, briefly(&result.detail)),
    };
    trial.checks.push(Tried { name, progress, detail });
}

/// As in core's JSON.
fn name_of(check: Check) -> String {
    serde_json::json!(check).as_str().unwrap_or_default().to_owned()
}

/// Without the outline of the page, which is for the model.
fn briefly(problem: &str) -> String {
    shorten(problem.split(" The page shows:").next().unwrap_or_default().trim(), MAX_PROBLEM_BYTES)
}
