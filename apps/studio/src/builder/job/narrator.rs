//! Core's events, as the cards of Bob, Alex and QA.

use std::sync::{Arc, Mutex};

use frontagent_core::{Check, CheckOutcome, CheckResult, Event, Plan, RunReport};
use frontagent_mcp_kit::locked;
use frontagent_text::shorten;

use super::meter::Meter;
use super::outline::tree_of;
use super::timeline::Timeline;
use crate::error::Refusal;
use crate::limits::{MAX_NAME_CHARS, MAX_PROBLEM_BYTES};
use crate::project_state::{Brief, Crew, Ending};
use crate::text::one_line;
use crate::types::{Card, CardBody, CardStatus, Fix, Progress, Speaker, Trial, Tried, Verdict, WorkStep};

pub(super) struct Narrator {
    timeline: Arc<Timeline>,
    model: String,
    lane: Option<u8>,
    /// Those that this build is to add or mend.
    features: Vec<String>,
    /// Those of the version before, which QA tries again.
    earlier_features: Vec<String>,
    state: Mutex<State>,
}

struct State {
    /// The position of the running card, and whose it is.
    current: (i64, Speaker),
    /// The latest that lists steps.
    work: i64,
    is_fixing: bool,
    has_seen_writes: bool,
    faults_before_writes: Option<Faults>,
    /// The steps that a resumed run had finished before.
    finished_steps: Vec<String>,
    report: Option<RunReport>,
    summary: String,
}

#[derive(Clone)]
pub(super) struct Faults {
    pub(super) problems: String,
    pub(super) features: Vec<String>,
}

/// What the last card says at the end.
#[derive(Default)]
pub(super) struct Conclusion {
    /// Absent for a question.
    pub(super) verdict: Option<Verdict>,
    pub(super) version: Option<i64>,
    pub(super) still_failing: Vec<String>,
    pub(super) answer: Option<String>,
}

impl Narrator {
    pub(super) fn new(
        timeline: Arc<Timeline>,
        brief: &Brief,
        earlier_features: Vec<String>,
        model: &str,
        lane: Option<u8>,
    ) -> Self {
        let first = match brief.crew {
            Crew::Planner(speaker) => speaker,
            Crew::Solo => Speaker::Alex,
            Crew::Relay => Speaker::Emma,
        };
        let position = timeline.add(Card { lane, ..Card::begun(first, model) });
        let summary = one_line(brief.task.lines().next().unwrap_or_default(), MAX_NAME_CHARS);
        let state = Mutex::new(State {
            current: (position, first),
            work: position,
            is_fixing: false,
            has_seen_writes: false,
            faults_before_writes: None,
            finished_steps: Vec::new(),
            report: None,
            summary,
        });
        Self {
            timeline,
            model: model.to_owned(),
            lane,
            features: brief.features.clone(),
            earlier_features,
            state,
        }
    }

    /// No card repeats the words in which the model has failed.
    pub(super) fn hear(&self, event: &Event, meter: &Meter) {
        let briefly =
            |problem: &str| if meter.is_quoted_in(problem) { String::new() } else { briefly(problem) };
        match event {
            Event::RunResumed { finished_steps, .. } => {
                let mut state = locked(&self.state);
                state.finished_steps.clone_from(finished_steps);
                state.has_seen_writes = true;
            }
            Event::FileWritten { .. } | Event::CommandFinished { step_id: Some(_), .. } => {
                locked(&self.state).has_seen_writes = true;
            }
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
                    match error.as_deref().map(briefly) {
                        // The step itself is not at fault, and is still to be done.
                        Some(note) if note.is_empty() => step.progress = Progress::Pending,
                        Some(note) if step.notes.is_empty() => step.notes.push(note),
                        _ => {}
                    }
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
                self.trial(|trial| finish_check(trial, result, briefly(&result.detail)))
            }
            Event::FeatureTried { feature, error, .. } => self.trial(|trial| {
                if trial.features.iter().all(|tried| tried.name != *feature) {
                    trial.features.push(pending(feature));
                }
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
                if !self.has_seen_writes() {
                    let faults = Faults { problems: problem.clone(), features: self.unproven_features() };
                    locked(&self.state).faults_before_writes = Some(faults);
                }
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

    pub(super) fn has_seen_writes(&self) -> bool {
        locked(&self.state).has_seen_writes
    }

    /// Returns what QA found while the draft still had the files that it began with.
    pub(super) fn faults_before_writes(&self) -> Option<Faults> {
        locked(&self.state).faults_before_writes.clone()
    }

    pub(super) fn tried_features(&self) -> Vec<String> {
        let tried = self.features_now().into_iter().filter(|tried| tried.progress != Progress::Pending);
        tried.map(|tried| tried.name).collect()
    }

    /// Returns those that have failed, and the new ones that were not reached.
    pub(super) fn unproven_features(&self) -> Vec<String> {
        let is_unproven = |tried: &Tried| match tried.progress {
            Progress::Passed => false,
            Progress::Pending => !self.earlier_features.contains(&tried.name),
            _ => true,
        };
        self.features_now().into_iter().filter(is_unproven).map(|tried| tried.name).collect()
    }

    pub(super) fn conclude(&self, ending: Ending, problem: Option<Refusal>, conclusion: Conclusion) {
        self.current(|card| {
            if let CardBody::Trial(trial) = &mut card.body {
                trial.verdict = conclusion.verdict;
                trial.version = conclusion.version;
                trial.still_failing = conclusion.still_failing;
            }
            if let Some(answer) = conclusion.answer {
                card.text = answer;
            }
            if matches!(ending, Ending::Paused | Ending::Failed) {
                card.close(problem);
            } else {
                // The card itself says what fails.
                card.status = CardStatus::Done;
                card.problem = problem;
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
        let finished = locked(&self.state).finished_steps.clone();
        let mut steps = Vec::new();
        for step in &plan.steps {
            let id = step.step_id.clone().unwrap_or_default();
            let progress = if finished.contains(&id) { Progress::Passed } else { Progress::Pending };
            steps.push(work_step(&id, &step.action, step.target(), progress));
        }
        self.begin_work(Speaker::Alex, steps);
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
        let earlier = self.earlier_features.iter().filter(|feature| !self.features.contains(feature));
        self.features.iter().chain(earlier).map(|feature| pending(feature)).collect()
    }
}

fn pending(feature: &str) -> Tried {
    Tried { name: feature.to_owned(), progress: Progress::Pending, detail: String::new() }
}

fn work_step(id: &str, action: &str, target: &str, progress: Progress) -> WorkStep {
    let (id, action, target) = (id.to_owned(), action.to_owned(), one_line(target, MAX_NAME_CHARS));
    WorkStep { id, action, target, progress, bytes: 0, notes: Vec::new() }
}

/// A check that doesn't apply is not shown.
fn finish_check(trial: &mut Trial, result: &CheckResult, detail: String) {
    let name = name_of(result.check);
    trial.checks.retain(|tried| tried.name != name);
    let (progress, detail) = match result.outcome {
        CheckOutcome::Skipped => return,
        CheckOutcome::Passed => (Progress::Passed, String::new()),
        CheckOutcome::Unavailable => (Progress::Unavailable, detail),
        _ => (Progress::Failed, detail),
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
