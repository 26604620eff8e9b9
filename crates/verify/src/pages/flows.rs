//! Judging lists of steps: the caller's acceptance steps, and the standing flows of the settings.

use frontagent_guard::Reach;
use frontagent_mcp_kit::survey::Depth;
use frontagent_text::count;

use super::base::visit_base;
use super::excuses::{backends_down, excuse_absent_api, how_to_mock, unexcused};
use super::fault::Fault;
use super::findings::Findings;
use super::follow::{Failure, Follower, Rules, Run, Sighting};
use super::sites::Sites;
use super::visit::{Plan, View};
use crate::limits::{BASE_STEP_PATIENCE, STEP_PATIENCE};
use crate::places::Side;
use crate::steps::{Action, Screen, Step, Transcript, by_feature, with_earlier};
use crate::{Check, CheckOutcome, CheckResult, Evidence, Options, Problem, Progress};

/// One list of steps at one width, once what passes by chance has been set aside.
struct Trial {
    run: Run,
    width: u32,
    /// The faults that the base doesn't have.
    new: Vec<Sighting>,
    /// Why a failure can't be held against the change.
    obstacle: Option<String>,
}

/// Steps that run one after another, from empty storage.
struct StepList {
    steps: Vec<Step>,
    /// Where each is among the caller's own steps. Those of an earlier feature have no place there.
    places: Vec<Option<usize>>,
}

impl StepList {
    fn all_of(options: &Options) -> Vec<Self> {
        let own: Vec<_> = options.steps.iter().enumerate().map(|(place, step)| (step, Some(place))).collect();
        let mut earlier = Vec::new();
        for list in &options.earlier_steps {
            earlier.push(Vec::from_iter(list.iter().map(|step| (step, None))));
        }
        let mut lists = Vec::new();
        for list in with_earlier(&earlier, &own, |(step, _)| step.feature()) {
            let (steps, places) = list.into_iter().map(|(step, place)| (step.clone(), place)).unzip();
            lists.push(Self { steps, places });
        }
        lists
    }

    fn add_evidence(&self, trial: &Trial, evidence: &mut Evidence) {
        if self.places.iter().any(Option::is_some) || !trial.run.failures.is_empty() {
            evidence.scenes.extend_from_slice(&trial.run.scenes);
        }
        evidence.held_writes = trial.run.needed_writes();
        if evidence.failed_step.is_none() {
            evidence.failed_step = trial.run.failures.iter().find_map(|failure| self.places[failure.index]);
        }
    }
}

/// Returns the paths that the steps came to.
pub(super) async fn check_acceptance(sites: &Sites<'_>, findings: &mut Findings) -> Vec<String> {
    let context = sites.tour.context;
    let options = context.options;
    let lists = StepList::all_of(options);
    let mut paths = Vec::new();
    if lists.is_empty() {
        return paths;
    }
    context.tell(Progress::Started(Check::Acceptance));
    let mut screens = Vec::new();
    for width in &sites.tour.settings.widths {
        let mut problems = Vec::new();
        for list in &lists {
            let trial = try_steps(sites, &list.steps, *width, !options.steps_may_write, findings).await;
            paths.extend_from_slice(&trial.run.paths);
            add_faults(sites, &trial, findings);
            list.add_evidence(&trial, &mut findings.report.evidence);
            if let Some(obstacle) = trial.obstacle {
                findings.acceptance =
                    Some(CheckResult::new(Check::Acceptance, CheckOutcome::Unavailable, obstacle));
                return paths;
            }
            tell_features(sites, &list.steps, &trial);
            for failure in &trial.run.failures {
                let is_earlier = list.places[failure.index].is_none();
                let lead = if is_earlier { "A feature that worked before is broken. " } else { "" };
                problems.push(problem_of(failure, *width, lead));
            }
            if trial.run.failures.is_empty() {
                for write in &trial.run.held {
                    findings.add_note(format!("{write} was not sent, as the steps may not write"));
                }
                let transcript = Transcript { width: *width, entries: trial.run.performed };
                findings.report.evidence.transcripts.push(transcript);
            }
        }
        // What is broken at one width need not be seen at the others.
        if !problems.is_empty() {
            findings.acceptance = Some(CheckResult::failed(Check::Acceptance, problems));
            return paths;
        }
        screens.push(Screen::of_width(*width).name());
    }

    screens.dedup();
    let steps = lists.iter().map(|list| list.steps.len()).sum();
    let detail = format!("{} at {} width", count(steps, "step"), screens.join(" and "));
    let proves_nothing =
        options.steps_must_be_new && holds_on_base(sites, &options.steps, !options.steps_may_write).await;
    findings.report.evidence.steps_prove_nothing = proves_nothing;
    findings.acceptance = Some(if proves_nothing {
        let why = "every step held before the change too, so they prove nothing about it. One must fail without the change";
        CheckResult::new(Check::Acceptance, CheckOutcome::Unavailable, why)
    } else {
        CheckResult::new(Check::Acceptance, CheckOutcome::Passed, detail)
    });
    paths
}

pub(super) async fn check_standing(sites: &Sites<'_>, reach: &Reach, findings: &mut Findings) {
    let tour = sites.tour;
    let is_reached = |path: &String| match tour.table.find(path) {
        Some(route) => reach.includes(&route.pattern),
        None => !reach.is_empty(),
    };
    for (name, steps) in &tour.settings.flows {
        let mut opened: Vec<_> = steps
            .iter()
            .filter_map(|step| if let Action::Open(path) = &step.action { Some(path.clone()) } else { None })
            .collect();
        if !steps
            .iter()
            .find(|step| !matches!(step.action, Action::Mock(_)))
            .is_some_and(|first| matches!(first.action, Action::Open(_)))
        {
            opened.push("/".to_owned());
        }
        // A click may lead anywhere, so only running the flow tells whether it comes to a page that the change reaches.
        let may_move = !reach.is_empty()
            && steps.iter().any(|step| matches!(step.action, Action::Click(_) | Action::Press(_)));
        if !may_move && !opened.iter().any(is_reached) {
            continue;
        }
        for width in &tour.settings.widths {
            let trial = try_steps(sites, steps, *width, false, findings).await;
            if !opened.iter().chain(&trial.run.paths).any(is_reached) {
                break;
            }
            add_faults(sites, &trial, findings);
            let Some(failure) = trial.run.failures.first() else { continue };
            let rules = Rules { width: *width, patience: STEP_PATIENCE, ..Rules::default() };
            if let Some(obstacle) = trial.obstacle {
                findings.add_obstacle(format!("the flow `{name}`: {obstacle}"));
            } else if on_base(sites, steps, rules)
                .await
                .is_some_and(|base| base.failures.first().is_some_and(|old| old.index == failure.index))
            {
                let why = failure.message.split(". The page shows:").next().unwrap_or_default();
                findings.add_obstacle(format!(
                    "the flow `{name}` fails before the change too, so it proves nothing. {why}"
                ));
            } else {
                findings.add_problem(problem_of(failure, *width, &format!("The flow `{name}` is broken. ")));
            }
            break;
        }
    }
}

async fn try_steps(
    sites: &Sites<'_>,
    steps: &[Step],
    width: u32,
    holds_writes: bool,
    findings: &mut Findings,
) -> Trial {
    let rules = Rules { width, patience: STEP_PATIENCE, holds_writes, looks: true };
    let mut trial = try_once(sites, steps, rules, findings).await;
    if trial.obstacle.is_some() || trial.run.failures.is_empty() && trial.new.is_empty() {
        return trial;
    }
    let first = trial;
    trial = try_once(sites, steps, rules, findings).await;
    trial.new.retain(|again| first.new.iter().any(|once| once.fault.is_same_as(&again.fault)));
    let mut passing = Vec::new();
    for once in &first.new {
        if trial.new.iter().all(|again| !again.fault.is_same_as(&once.fault)) {
            passing.push(&once.fault.message);
        }
    }
    if trial.run.failures.is_empty() {
        passing.extend(first.run.failures.iter().map(|failure| &failure.message));
    }
    for message in passing {
        let message = message.split(". The page shows:").next().unwrap_or_default();
        findings.add_note(format!("this showed once as the steps ran, and not again: {message}"));
    }
    trial
}

async fn try_once(sites: &Sites<'_>, steps: &[Step], rules: Rules, findings: &mut Findings) -> Trial {
    let context = sites.tour.context;
    let width = rules.width;
    let site = match sites.site(Side::Tree).await {
        Ok(site) => site,
        Err(why) => return Trial { run: Run::default(), width, new: Vec::new(), obstacle: Some(why) },
    };
    let run = Follower::new(sites.tour, &site, rules).follow(steps).await;
    let mut all: Vec<_> = run.sightings.iter().map(|sighting| sighting.fault.clone()).collect();
    excuse_absent_api(context, &site, &mut all, &findings.base_faults);
    let without = |faults: &mut Vec<Fault>, old: &[Fault]| {
        faults.retain(|fault| old.iter().all(|old| !old.is_like(fault)))
    };

    let mut new = unexcused(context, &site, all.clone(), &all);
    without(&mut new, &findings.base_faults);
    if !new.is_empty() && context.change.base.is_some() {
        // The base may fail the steps early, so it is also shown each page that they came to.
        let plan =
            |path: &String| Plan { axe_rules: None, ..Plan::new(path, View::light(width), Depth::Faults) };
        let first_page = "/".to_owned();
        let plans: Vec<_> =
            run.paths.iter().filter(|path| path.starts_with('/')).chain([&first_page]).map(plan).collect();
        let pages = visit_base(sites, &plans).await.unwrap_or_default();
        findings.base_faults.extend(pages.into_iter().flat_map(|visit| visit.faults));
        without(&mut new, &findings.base_faults);
    }
    if !new.is_empty()
        && let Some(base) = on_base(sites, steps, Rules { patience: BASE_STEP_PATIENCE, ..rules }).await
    {
        without(&mut new, &Vec::from_iter(base.sightings.into_iter().map(|sighting| sighting.fault)));
    }

    let mut obstacle = None;
    let writes = run.needed_writes();
    if let Some(write) = writes.first() {
        obstacle = Some(format!(
            "a step needs to send {}, which writes. Answer it with a `mock` step, as in {{\"mock\": \"{write}\"}}, or pass --allow-writes",
            writes.join(" and ")
        ));
    } else if let Some(backend) = backends_down(context, &site, &all).first() {
        match run.failures.first() {
            Some(failure) => {
                obstacle = Some(format!(
                    "{}\n{}",
                    how_to_mock(backend),
                    failure.message.split(". The page shows:").next().unwrap_or_default()
                ))
            }
            None => findings.add_note(how_to_mock(backend)),
        }
    }
    let is_new = |sighting: &&Sighting| new.iter().any(|fault| fault.message == sighting.fault.message);
    Trial { new: run.sightings.iter().filter(is_new).cloned().collect(), run, width, obstacle }
}

/// `None` if there is no base, or it can't be served.
async fn on_base(sites: &Sites<'_>, steps: &[Step], rules: Rules) -> Option<Run> {
    sites.tour.context.change.base.as_ref()?;
    let site = sites.site(Side::Base).await.ok()?;
    Some(Follower::new(sites.tour, &site, rules).follow(steps).await)
}

async fn holds_on_base(sites: &Sites<'_>, steps: &[Step], holds_writes: bool) -> bool {
    for width in &sites.tour.settings.widths {
        let rules = Rules { width: *width, patience: BASE_STEP_PATIENCE, holds_writes, looks: false };
        // Steps that only show that an error is gone fail on the base by that error.
        let holds = |run: Run| {
            run.failures.is_empty()
                && run.sightings.iter().all(|sighting| !sighting.fault.message.starts_with("Uncaught"))
        };
        if !on_base(sites, steps, rules).await.is_some_and(holds) {
            return false;
        }
    }
    true
}

fn add_faults(sites: &Sites, trial: &Trial, findings: &mut Findings) {
    for Sighting { fault, path, after, .. } in &trial.new {
        let circumstance =
            if after.starts_with("open ") { String::new() } else { format!("After the step `{after}`") };
        findings.add_fault(sites.tour, path, View::light(trial.width), fault, &circumstance);
    }
}

fn tell_features(sites: &Sites, steps: &[Step], trial: &Trial) {
    let context = sites.tour.context;
    for feature in by_feature(steps).filter_map(|(title, _)| title) {
        let is_its = |own: &Option<String>| own.as_ref() == Some(feature);
        let thrown =
            trial.new.iter().find(|sighting| is_its(&sighting.feature) && sighting.fault.rule().is_none());
        let failed = trial.run.failures.iter().find(|failure| is_its(&failure.feature));
        let error = thrown.map(|sighting| &sighting.fault.message).or(failed.map(|failure| &failure.message));
        context.tell(Progress::FeatureTried {
            feature,
            error: error.map(|error| context.hide(error)).as_deref(),
        });
    }
}

fn problem_of(failure: &Failure, width: u32, lead: &str) -> Problem {
    Problem {
        page: Some(failure.path.clone()),
        width: Some(width),
        ..Problem::unplaced(format!("{lead}{}", failure.message))
    }
}
